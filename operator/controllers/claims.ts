import { keyOf } from '../api/meta.ts';
import type { Rollout } from '../api/rollout.ts';
import { claimantIn, type Claimant } from '../api/sidecar.ts';
import { Index } from '../kube/cache-index.ts';
import type { Pod } from '../kube/resources.ts';
import { agentPodName } from './agent/template.ts';
import type { Caches } from './caches.ts';
import { isUsable, owningRollout } from './pod/facts.ts';
import type { Sidecars } from './sidecars.ts';

/** Which pod is whose, at any step of a claim. */
export class Claims {
  readonly #caches: Caches;
  readonly #sidecars: Sidecars;
  readonly #rolloutsByPodUID: Index<Rollout>;

  constructor(caches: Caches, sidecars: Sidecars) {
    this.#caches = caches;
    this.#sidecars = sidecars;
    this.#rolloutsByPodUID = new Index(caches.rollouts, ({ status }) => status.podUID);
  }

  /** A pod that some Rollout records is never a spare, whatever its label. */
  claimantOf(pod: Pod): Claimant | undefined {
    const [recorder] = this.#rolloutsByPodUID.get(pod.metadata.uid);
    return recorder?.metadata ?? owningRollout(pod) ?? claimantIn(this.#sidecars.lastHeard(pod));
  }

  podGivenTo({ metadata }: Rollout): Pod | undefined {
    return this.#sidecars
      .podsGivenTo(metadata.uid)
      .map((pod) => this.#caches.pods.get(keyOf(pod.metadata)))
      .find((pod) => pod && isUsable(pod));
  }

  agentPodOf(rollout: Rollout): Pod | undefined {
    return rollout.spec.agent?.container && this.#caches.agentPods.get(keyOf(agentPodName(rollout)));
  }
}
