import { ENVIRONMENTS } from '../../api/environment.ts';
import { keyOf } from '../../api/meta.ts';
import { awaitsControl, type Rollout } from '../../api/rollout.ts';
import { TASKS } from '../../api/task.ts';
import { PODS, type Pod } from '../../kube/resources.ts';
import { isWarm } from '../pool/decide.ts';
import type { World } from '../world.ts';
import { controlFor } from './control.ts';
import type { Observed } from './decide.ts';

export function observe(world: World, rollout: Rollout): Observed {
  const { namespace } = rollout.metadata;
  const { phase, podName = '' } = rollout.status;
  if (awaitsControl(rollout))
    return { rollout, control: world.rollouts.get(keyOf(controlFor(rollout).name)) };
  if (phase !== 'Pending') {
    const pod = ifRecorded(rollout, world.pods.get(keyOf({ namespace, name: podName })));
    return { rollout, pod, isUnrecorded: world.books.isUnrecorded(rollout) };
  }

  const pool = world.pools.keyFor(rollout);
  if (pool === undefined) return { rollout };
  const environment = world.pools.environmentOf(pool);
  return {
    rollout,
    task: world.tasks.get(keyOf({ namespace, name: rollout.spec.task })),
    environment,
    gatewayDown: !world.gateway.isUp,
    agentPod: rollout.spec.agent?.container && agentPodState(world, rollout, pool),
    brokenSinceMs: environment && world.pools.historyOf(pool).brokenSinceMs,
    pod: world.claims.podGivenTo(rollout) ?? world.pools.warmPodIn(pool),
    obstacle: environment && world.pools.historyOf(pool).announced,
  };
}

function agentPodState(world: World, rollout: Rollout, pool: string): Observed['agentPod'] {
  const pod = world.claims.agentPodOf(rollout);
  if (pod) return pod.spec?.nodeName ? 'placed' : 'unplaced';
  return world.waiting.countAgentsAt(pool) < world.pools.sparesIn(pool).filter(isWarm).length
    ? 'missing'
    : 'queued';
}

/** The same, with whatever a verdict could rest on read from the API server. */
export async function observeAfresh(world: World, rollout: Rollout): Promise<Observed> {
  const { kube } = world;
  const { namespace } = rollout.metadata;
  const { podName } = rollout.status;
  // A control's result is frozen, so the cache cannot be wrong about it.
  if (awaitsControl(rollout)) return observe(world, rollout);
  if (podName)
    return { rollout, pod: ifRecorded(rollout, await kube.get(PODS, { namespace, name: podName })) };

  const task = await kube.get(TASKS, { namespace, name: rollout.spec.task });
  const environment = task && (await kube.get(ENVIRONMENTS, { namespace, name: task.spec.environment }));
  return { ...observe(world, rollout), task, environment };
}

function ifRecorded({ status }: Rollout, pod: Pod | undefined): Pod | undefined {
  return pod?.metadata.uid === status.podUID ? pod : undefined;
}
