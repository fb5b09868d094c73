import { Agent } from 'node:http';
import { messageOf } from '../api/errors.ts';
import { httpUrl, sendJson } from '../api/http.ts';
import {
  claimantIn,
  ORDERS_PATH,
  PATIENCE_MS,
  SIDECAR_PORT,
  type Claimant,
  type Order,
  type SidecarState,
} from '../api/sidecar.ts';
import type { Sign } from '../api/signing.ts';
import type { Pod } from '../kube/resources.ts';

/** What a sidecar last said, or stands in for it: `assigning` and `retiring` have been asked, and have not yet agreed. */
export type Heard =
  | SidecarState
  | { phase: 'assigning'; rollout: Claimant }
  | { phase: 'retiring' }
  | { phase: 'unreachable'; message: string; sinceMs: number };

/** Up to this many, each keeps its connection, which saves its submit a handshake. */
const FEW_PODS = 500;

/** Sends orders to sidecars, and remembers what each last said. The sidecars hold the truth. */
export class Sidecars {
  readonly #sign: Sign;
  readonly #onNews: (pod: Pod, heard: Heard) => void;
  readonly #agent = new Agent({ keepAlive: true });
  /** By pod UID. */
  readonly #heard = new Map<string, Heard>();
  /** The pods that each Rollout was given, by their UIDs. More than one only after a race. */
  readonly #claims = new Map<string, Map<string, Pod>>();

  constructor(sign: Sign, onNews: (pod: Pod, heard: Heard) => void) {
    this.#sign = sign;
    this.#onNews = onNews;
  }

  lastHeard({ metadata }: Pod): Heard | undefined {
    return this.#heard.get(metadata.uid);
  }

  podsGivenTo(rolloutUID: string): Pod[] {
    return [...(this.#claims.get(rolloutUID)?.values() ?? [])];
  }

  /** Takes a pod out of its pool at once, ahead of the order that will confirm it. */
  presume(pod: Pod, state: Heard): void {
    this.#remember(pod, state);
  }

  async order(pod: Pod, order: Order): Promise<Heard> {
    const destination = {
      url: httpUrl(pod.status?.podIP ?? '', SIDECAR_PORT),
      options: { agent: this.#agent },
    };
    const body = this.#sign(pod.metadata.uid, order);
    const call = { method: 'POST', path: ORDERS_PATH, body, timeoutMs: PATIENCE_MS + 3_000 };
    const heard = await sendJson<Heard>(destination, call).catch((error: unknown): Heard => {
      const message = `The controller cannot reach the sidecar of ${pod.metadata.name}: ${messageOf(error)}`;
      const last = this.lastHeard(pod);
      return {
        phase: 'unreachable',
        message,
        sinceMs: last?.phase === 'unreachable' ? last.sinceMs : Date.now(),
      };
    });
    this.#remember(pod, heard);
    this.#onNews(pod, heard);
    return heard;
  }

  /** For a pod that now names its Rollout. It gets no order until the episode ends, and there may be thousands like it. */
  release(pod: Pod, podCount: number): void {
    this.forget(pod);
    if (podCount <= FEW_PODS) return;
    const name = this.#agent.getName({ host: pod.status?.podIP, port: SIDECAR_PORT });
    for (const socket of this.#agent.freeSockets[name] ?? []) socket.destroy();
  }

  forget({ metadata }: Pod): void {
    const claimant = claimantIn(this.#heard.get(metadata.uid));
    this.#heard.delete(metadata.uid);
    const pods = claimant && this.#claims.get(claimant.uid);
    pods?.delete(metadata.uid);
    if (claimant && pods?.size === 0) this.#claims.delete(claimant.uid);
  }

  #remember(pod: Pod, heard: Heard): void {
    this.forget(pod);
    this.#heard.set(pod.metadata.uid, heard);
    const claimant = claimantIn(heard);
    if (!claimant) return;
    this.#claims.set(
      claimant.uid,
      (this.#claims.get(claimant.uid) ?? new Map<string, Pod>()).set(pod.metadata.uid, pod),
    );
  }
}
