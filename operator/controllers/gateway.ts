import { GATEWAY_PORTS, GRANT_AUDIENCE, type BlobOwner, type Grant } from '../api/gateway.ts';
import { httpUrl } from '../api/http.ts';
import type { Sign } from '../api/signing.ts';
import { Gateway } from '../client/gateway.ts';
import { hasLostAPod, readyPodsIn } from '../kube/endpoints.ts';
import type { Caches } from './caches.ts';

type Sources = Pick<Caches, 'gatewayService' | 'gatewaySlices'>;

/** The gateway, as the controller sees it: where it is, and whether it has been up. */
export class GatewayView {
  readonly #caches: Sources;
  readonly #sign: Sign;
  /** Nothing is known of the time before this controller. */
  #lostAtMs = Date.now();

  constructor(caches: Sources, sign: Sign) {
    this.#caches = caches;
    this.#sign = sign;
    caches.gatewaySlices.onChange((slice, change, former) => {
      if (change === 'gone' || hasLostAPod(slice, former)) this.#lostAtMs = Date.now();
    });
  }

  get isUp(): boolean {
    return this.#caches.gatewaySlices.values().some((slice) => readyPodsIn(slice).length > 0);
  }

  /** The last time at which a gateway may have been lost. */
  get downAtMs(): number {
    return this.isUp ? this.#lostAtMs : Date.now();
  }

  get address(): string | undefined {
    const [service] = this.#caches.gatewayService.values();
    return service?.spec?.clusterIP;
  }

  /** A client with a grant for one owner's blobs. */
  storeFor(owner: BlobOwner): Gateway {
    return new Gateway(async () => ({
      url: httpUrl(this.address ?? '', GATEWAY_PORTS.http),
      token: this.#sign(GRANT_AUDIENCE, { writes: owner, reads: [owner] } satisfies Grant),
    }));
  }
}
