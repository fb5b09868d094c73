import { keyOf } from '../../api/meta.ts';
import { ROLLOUTS } from '../../api/rollout.ts';
import type { Next } from '../../kube/queue.ts';
import { PODS } from '../../kube/resources.ts';
import type { World } from '../world.ts';
import { decide } from './decide.ts';
import { defectOf, poolOf } from './facts.ts';

const MAX_GREETING_PAUSE_MS = 5_000;

export async function reconcilePod(world: World, key: string): Promise<Next> {
  const { kube, sidecars } = world;
  const pod = world.pods.get(key);
  if (!pod || pod.metadata.deletionTimestamp) return 'done';

  const claimant = world.claims.claimantOf(pod);
  const name = claimant && { namespace: pod.metadata.namespace, name: claimant.name };
  const cached = name && world.rollouts.get(keyOf(name));
  // The cache may not have heard yet of a Rollout that another controller served, or of a commit that an agent has acted on.
  const mayBeStale =
    cached?.metadata.uid !== claimant?.uid || (cached?.status.phase === 'Pending' && defectOf(pod));
  const rollout = name && mayBeStale ? await kube.get(ROLLOUTS, name) : cached;

  const step = decide({ pod, sidecar: sidecars.lastHeard(pod), claimant, rollout }, Date.now());
  const rushMs = world.rush.remainingMs(Date.now());
  if (step.kind === 'adopt' && rushMs > 0) return { afterMs: rushMs };
  switch (step.kind) {
    case 'rest':
      return 'done';
    case 'retire':
    case 'greet': {
      // A sidecar that answers holds its reply until it has news. One that does not is usually still booting.
      const heard = await sidecars.order(pod, { kind: step.kind === 'greet' ? 'report' : 'retire' });
      if (heard.phase !== 'unreachable') return { afterMs: 0 };
      return { afterMs: Math.min(20 + (Date.now() - heard.sinceMs) / 10, MAX_GREETING_PAUSE_MS) };
    }
    case 'adopt':
      world.pods.record(await kube.patch(PODS, pod.metadata, step.patch));
      sidecars.release(pod, world.pods.size);
      return 'done';
    case 'discard':
      world.pools.historyOf(poolOf(pod)).noteCrash(pod.metadata.uid, step.defect, Date.now());
      await kube.delete(PODS, pod);
      return 'done';
    case 'delete':
      await kube.delete(PODS, pod);
      return 'done';
  }
}
