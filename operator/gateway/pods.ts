import type { Socket } from 'node:net';
import type { Capability } from '../api/environment.ts';
import { messageOf } from '../api/errors.ts';
import { TOKEN_HEADER } from '../api/gateway.ts';
import { HttpError, httpUrl, open, refusalIn } from '../api/http.ts';
import { keyOf, type ObjectName } from '../api/meta.ts';
import { awaitsControl, isFinished, requireOpen, type Rollout } from '../api/rollout.ts';
import { SIDECAR_PORT, type Ticket } from '../api/sidecar.ts';
import type { Sign } from '../api/signing.ts';
import { Index } from '../kube/cache-index.ts';
import type { Cache } from '../kube/cache.ts';
import { hasEnded } from '../kube/pod-status.ts';
import type { Pod } from '../kube/resources.ts';

/** A client may see Ready a moment before this cache does. */
const CATCH_UP_MS = 2_000;

/** The way from a Rollout's name to an endpoint in its pod. */
export class Pods {
  readonly #rollouts: Cache<Rollout>;
  readonly #sign: Sign;
  readonly #runningByAddress: Index<Rollout>;
  readonly #agentsByAddress: Index<Pod>;

  constructor(rollouts: Cache<Rollout>, agentPods: Cache<Pod>, sign: Sign) {
    this.#agentsByAddress = new Index(agentPods, (pod) => (hasEnded(pod) ? undefined : pod.status?.podIP));
    this.#rollouts = rollouts;
    this.#sign = sign;
    this.#runningByAddress = new Index(rollouts, (rollout) =>
      isFinished(rollout) || awaitsControl(rollout) ? undefined : rollout.status.podIP,
    );
  }

  /** Whether a caller may be an agent, calling from its own shell. */
  isInRollout(socket: Socket): boolean {
    return this.#runningByAddress.count(addressOf(socket)) > 0;
  }

  /** Whether a caller is a container agent. */
  isAgentPod(socket: Socket): boolean {
    return this.#agentsByAddress.count(addressOf(socket)) > 0;
  }

  /** If patient, it gives a Rollout that is unknown or Pending a moment to become Ready. */
  async find(name: ObjectName, isPatient = true): Promise<Rollout | undefined> {
    if (!isPatient) return this.#rollouts.get(keyOf(name));
    return this.#rollouts.until(keyOf(name), ({ status }) => status.phase !== 'Pending', CATCH_UP_MS);
  }

  /** The caller has checked who is asking. The sidecar has the last word on whether it is too late. */
  async dial(rollout: Rollout, capability: Capability, viewOnly?: boolean): Promise<Socket> {
    requireOpen(rollout);
    const { podIP = '', podUID = '' } = rollout.status;
    if (!rollout.status.endpoints?.[capability]) {
      throw new HttpError(404, `Rollout "${rollout.metadata.name}" has no ${capability} endpoint.`);
    }
    const ticket = this.#sign(podUID, { kind: 'tunnel', capability, viewOnly } satisfies Ticket);
    const headers = { connection: 'upgrade', upgrade: 'tcp', [TOKEN_HEADER]: ticket };
    return new Promise((resolve, reject) => {
      open(
        { url: httpUrl(podIP, SIDECAR_PORT), options: { agent: false } },
        { path: '/', headers, timeoutMs: 10_000 },
      )
        .on('upgrade', (_response, socket, head) => {
          socket.setTimeout(0).setNoDelay(true).setKeepAlive(true, 30_000).unshift(head);
          resolve(socket.on('error', () => {}));
        })
        .on('response', (response) => void refusalIn(response).then(asConflict).then(reject, reject))
        .on('error', (error) =>
          reject(new HttpError(502, `The Rollout's pod does not answer: ${messageOf(error)}`)),
        )
        .end();
    });
  }
}

/** Closes a tunnel once its caller has gone, which may have happened during the dial. */
export function endingWith(caller: Socket, tunnel: Socket): Socket {
  if (caller.destroyed) tunnel.destroy();
  caller.once('close', () => tunnel.destroySoon());
  return tunnel;
}

function addressOf({ remoteAddress = '' }: Socket): string {
  return remoteAddress.replace(/^::ffff:/, '');
}

/** An agent can use up its pod's connections, and that must not look like a gateway under load. */
function asConflict(refusal: HttpError): HttpError {
  return refusal.status === 429 ? new HttpError(409, refusal.message) : refusal;
}
