import type { Environment } from '../../api/environment.ts';
import { HttpError } from '../../api/http.ts';
import { keyOf, nameOf } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import type { Next } from '../../kube/queue.ts';
import { NETWORK_POLICIES, PODS } from '../../kube/resources.ts';
import { hasRunningSidecar } from '../pod/facts.ts';
import { poolSizeOf } from '../pod/variant.ts';
import type { World } from '../world.ts';
import { announce } from './announce.ts';
import { decide, isWarm, type Spare } from './decide.ts';
import { isOutranked } from './fairness.ts';
import { networkPolicy, policyName } from './network-policy.ts';
import { obstacleAmong, obstacleInRefusal } from './obstacles.ts';
import { publishStatus } from './status.ts';

/** Demand fades and slow starts become obstacles without any event to say so. */
const RECHECK_MS = 5_000;

export async function reconcilePool(
  world: World,
  pool: string,
  wake: (rollout: Rollout) => void,
): Promise<Next> {
  const environment = world.pools.environmentOf(pool);
  const variant = world.pools.variantOf(pool);
  if (!environment || !world.pools.knows(pool)) return dissolve(world, pool);
  const history = world.pools.historyOf(pool);
  await ensurePolicy(world, environment);

  const nowMs = Date.now();
  const spares = world.pools.sparesIn(pool);
  const waiting = world.waiting.queueAt(pool);
  const warm = spares.filter(isWarm).length;
  for (const { rollout } of waiting.slice(0, warm)) wake(rollout);
  const rushMs = world.rush.remainingMs(nowMs);
  if (waiting.length <= warm && rushMs > 0) return { afterMs: rushMs };

  const { setback } = history;
  const broken = world.pools.brokenIn(pool);
  const rivals = world.rivalry.rivalsOf(pool, nowMs);
  // One pod is enough to wait with, and the rest of the room is better spent on its agent.
  const isAgentRefused = history.agentRefusal(nowMs) !== undefined;
  const plan = decide(
    {
      ...poolSizeOf(environment, variant),
      // One claim is no sign that a Task's own kind of pod will be wanted again.
      recentClaims: history.recentClaims(nowMs) - (variant ? 1 : 0),
      // Variants would each take the whole Environment's share.
      pods: variant ? 0 : world.pools.countPodsOf(environment.metadata),
      waiting: isAgentRefused ? Math.min(waiting.length, 1) : waiting.length,
      isCrowded: isAgentRefused || rivals.length > 0,
      isOutranked: isOutranked(waiting[0], rivals),
      spares,
      broken,
      setback: setback && (nowMs < setback.untilMs ? 'pausing' : 'retrying'),
    },
    nowMs,
  );
  // With no pod to try, nothing would ever show that the cause has passed.
  const isTrying = plan.create > 0 || broken.length > 0 || !spares.every(isWarm);
  if (setback && nowMs >= setback.untilMs && !isTrying) history.clearSetback();
  const retiring = Promise.all(plan.retire.map((spare) => retire(world, spare)));
  await Promise.all([retiring, createPods(world, pool, plan.create)]);

  const current = world.pools.sparesIn(pool).filter(({ outdated }) => !outdated);
  const silent = broken.filter(({ sidecar }) => sidecar?.phase === 'unreachable');
  const obstacle = obstacleAmong([...current, ...silent], nowMs) ?? history.setback?.obstacle;
  for (const { rollout } of announce(history, obstacle, waiting, nowMs)) wake(rollout);

  const isIdle = (): boolean =>
    [spares, world.pools.sparesIn(pool), world.waiting.queueAt(pool)].every(({ length }) => length === 0);
  if (variant && history.recentClaims(nowMs) === 0 && isIdle()) return dissolve(world, pool);

  const statusDueInMs = variant ? Infinity : await publishStatus(world, environment, current, obstacle);
  const pauseMs = (history.setback?.untilMs ?? 0) - Date.now();
  const newsDueInMs = (history.tellAllAtMs ?? Infinity) - Date.now();
  return { afterMs: Math.min(RECHECK_MS, statusDueInMs, newsDueInMs, pauseMs > 0 ? pauseMs : Infinity) };
}

/** The garbage collector takes the spares of a deleted Environment. Its policy goes with its last pod. */
async function dissolve(world: World, pool: string): Promise<Next> {
  world.pools.forget(pool);
  const policy = world.policies.get(keyOf(policyName(nameOf(pool))));
  const isInUse = world.pools.environmentOf(pool) || world.pools.countPodsOf(nameOf(pool)) > 0;
  if (policy && !isInUse) await world.kube.delete(NETWORK_POLICIES, policy);
  await Promise.all(world.pools.sparesIn(pool).map((spare) => retire(world, spare)));
  return 'done';
}

async function ensurePolicy(world: World, environment: Environment): Promise<void> {
  const history = world.pools.historyOf(keyOf(environment.metadata));
  const policy = networkPolicy(environment, world.settings, [...world.apiServers.values()]);
  const json = JSON.stringify(policy);
  if (history.appliedPolicy === json) return;
  await world.kube.apply(NETWORK_POLICIES, policy);
  history.appliedPolicy = json;
}

/** Each new pod enters the cache before the pool is looked at again, so a lagging watch causes no extras. */
async function createPods(world: World, pool: string, count: number): Promise<void> {
  const template = world.pools.templateOf(pool);
  if (!template || count === 0) return;
  const history = world.pools.historyOf(pool);
  const create = async (): Promise<void> => {
    world.pods.record(await world.kube.create(PODS, nameOf(pool).namespace, template));
  };
  const results = await Promise.allSettled(Array.from({ length: count }, create));
  const failed = results.find((result) => result.status === 'rejected');
  if (!failed) history.noteCreation();
  else if (failed.reason instanceof HttpError)
    history.noteRefusal(obstacleInRefusal(failed.reason.message), Date.now());
  else throw failed.reason;
}

async function retire(world: World, { pod }: Spare): Promise<void> {
  // Nobody can have claimed a pod that has no sidecar yet, provided that this view of it is current.
  if (!hasRunningSidecar(pod)) return world.kube.delete(PODS, pod, 'unchanged');
  world.sidecars.presume(pod, { phase: 'retiring' });
  await world.sidecars.order(pod, { kind: 'retire' });
}
