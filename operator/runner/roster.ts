import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { LRUCache } from 'lru-cache';
import type { Kube } from '../kube/client.ts';
import { PODS } from '../kube/resources.ts';

/** How long another runner's pod is taken to be as it was last seen. */
export const ROLL_CALL_MS = 2_000;

/** Who this runner is, and which of the others are still there. */
export class Roster {
  /** A restarted container keeps its pod's name, but none of its conversations. */
  readonly identity = `${hostname()}/${randomUUID().slice(0, 8)}`;
  readonly #podIsRunning: LRUCache<string, boolean>;

  constructor(kube: Kube, namespace: string) {
    this.#podIsRunning = new LRUCache({
      max: 1_000,
      ttl: ROLL_CALL_MS,
      fetchMethod: async (name) => (await kube.get(PODS, { namespace, name }))?.status?.phase === 'Running',
    });
  }

  /** Whether an identity is that of a runner in another pod, which may still be at work. */
  async isLivingPeer(identity = this.identity): Promise<boolean> {
    const [pod = ''] = identity.split('/');
    return pod !== hostname() && (await this.#podIsRunning.fetch(pod)) === true;
  }
}
