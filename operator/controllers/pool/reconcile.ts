import { isDeepStrictEqual } from 'node:util';
import { ENVIRONMENTS, type Environment, type EnvironmentStatus } from '../../api/environment.ts';
import { HttpError } from '../../api/http.ts';
import { keyOf, nameOf } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import { shorten } from '../../api/status.ts';
import type { Next } from '../../kube/queue.ts';
import { NETWORK_POLICIES, PODS } from '../../kube/resources.ts';
import { warn, writeStatus } from '../../kube/status.ts';
import { hasRunningSidecar } from '../pod/facts.ts';
import { poolSizeOf } from '../pod/variant.ts';
import type { World } from '../world.ts';
import { decide, isWarm, type Spare } from './decide.ts';
import { isOutranked, isShortage, type Waiter } from './fairness.ts';
import type { PoolHistory } from './history.ts';
import { networkPolicy, policyName } from './network-policy.ts';
import { isDefect, obstacleAmong, obstacleInRefusal, type Obstacle } from './obstacles.ts';
import { rivalsOf } from './rivals.ts';

/** Demand fades and slow starts become obstacles without any event to say so. */
const RECHECK_MS = 5_000;
/** Counts change with every claim, and are not worth a write each. */
const STATUS_INTERVAL_MS = 2_000;
/** Telling a Rollout of an obstacle takes a write. Only so many are told at once, and the rest at this pace. */
const TOLD = { atOnce: 8, eachMs: 10 };

export async function reconcilePool(
  world: World,
  pool: string,
  wake: (rollout: Rollout) => void,
): Promise<Next> {
  const environment = world.environmentOf(pool);
  const variant = world.variantOf(pool);
  if (!environment || !world.knows(pool)) return dissolve(world, pool);
  const history = world.historyOf(pool);
  await ensurePolicy(world, environment);

  const nowMs = Date.now();
  const spares = world.sparesIn(pool);
  const waiting = world.waitingIn(pool);
  const warm = spares.filter(isWarm).length;
  for (const { rollout } of waiting.slice(0, warm)) wake(rollout);
  const rushMs = world.rush.remainingMs(nowMs);
  if (waiting.length <= warm && rushMs > 0) return { afterMs: rushMs };

  const { setback } = history;
  const rivals = rivalsOf(world, pool, nowMs);
  // One pod is enough to wait with, and the rest of the room is better spent on its agent.
  const isAgentRefused = history.agentRefusal(nowMs) !== undefined;
  const plan = decide({
    ...poolSizeOf(environment, variant),
    // One claim is no sign that a Task's own kind of pod will be wanted again.
    recentClaims: history.recentClaims(nowMs) - (variant ? 1 : 0),
    // Variants would each take the whole Environment's share.
    pods: variant ? 0 : world.podsByEnvironment.count(pool),
    waiting: isAgentRefused ? Math.min(waiting.length, 1) : waiting.length,
    isCrowded: isAgentRefused || rivals.length > 0,
    isOutranked: isOutranked(waiting[0], rivals),
    spares,
    setback: setback && (nowMs < setback.untilMs ? 'pausing' : 'retrying'),
  });
  // With no pod to try, nothing would ever show that the cause has passed.
  if (setback && nowMs >= setback.untilMs && plan.create === 0 && spares.every(isWarm))
    history.clearSetback();
  const retiring = Promise.all(plan.retire.map((spare) => retire(world, spare)));
  await Promise.all([retiring, createPods(world, pool, plan.create)]);

  const current = world.sparesIn(pool).filter(({ outdated }) => !outdated);
  const obstacle = obstacleAmong(current, nowMs) ?? history.setback?.obstacle;
  for (const { rollout } of announce(history, obstacle, waiting, nowMs)) wake(rollout);

  const isIdle = (): boolean =>
    [spares, world.sparesIn(pool), world.waitingIn(pool)].every(({ length }) => length === 0);
  if (variant && history.recentClaims(nowMs) === 0 && isIdle()) return dissolve(world, pool);

  const statusDueInMs = variant ? Infinity : await publishStatus(world, environment, current, obstacle);
  const pauseMs = (history.setback?.untilMs ?? 0) - Date.now();
  const newsDueInMs = (history.tellAllAtMs ?? Infinity) - Date.now();
  return { afterMs: Math.min(RECHECK_MS, statusDueInMs, newsDueInMs, pauseMs > 0 ? pauseMs : Infinity) };
}

/** Gives the Rollouts that should hear of the obstacle now. */
export function announce(
  history: PoolHistory,
  obstacle: Obstacle | undefined,
  waiting: Waiter[],
  nowMs: number,
): Waiter[] {
  const isNews = !isDeepStrictEqual(obstacle, history.announced);
  if (isNews) {
    // A shortage comes and goes with every pod, and is not worth a write to each of a long queue.
    if (!isShortage(obstacle ?? history.announced))
      history.tellAllAtMs ??= nowMs + (waiting.length - TOLD.atOnce) * TOLD.eachMs;
    history.announced = obstacle;
    history.brokenSinceMs = isDefect(obstacle) ? (history.brokenSinceMs ?? nowMs) : undefined;
  }
  if (nowMs < (history.tellAllAtMs ?? Infinity)) return isNews ? waiting.slice(0, TOLD.atOnce) : [];
  history.tellAllAtMs = undefined;
  return waiting;
}

/** The garbage collector takes the spares of a deleted Environment. Its policy goes with its last pod. */
async function dissolve(world: World, pool: string): Promise<Next> {
  world.forgetPool(pool);
  const policy = world.policies.get(keyOf(policyName(nameOf(pool))));
  const isInUse = world.environmentOf(pool) || world.podsByEnvironment.count(keyOf(nameOf(pool))) > 0;
  if (policy && !isInUse) await world.kube.delete(NETWORK_POLICIES, policy);
  await Promise.all(world.sparesIn(pool).map((spare) => retire(world, spare)));
  return 'done';
}

async function ensurePolicy(world: World, environment: Environment): Promise<void> {
  const history = world.historyOf(keyOf(environment.metadata));
  const policy = networkPolicy(environment, world.settings, [...world.apiServers.values()]);
  const json = JSON.stringify(policy);
  if (history.appliedPolicy === json) return;
  await world.kube.apply(NETWORK_POLICIES, policy);
  history.appliedPolicy = json;
}

/** Each new pod enters the cache before the pool is looked at again, so a lagging watch causes no extras. */
async function createPods(world: World, pool: string, count: number): Promise<void> {
  const template = world.templateOf(pool);
  if (!template || count === 0) return;
  const history = world.historyOf(pool);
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

/** Resolves with how long a write that has been put off must wait. */
async function publishStatus(
  world: World,
  environment: Environment,
  spares: Spare[],
  obstacle: Obstacle | undefined,
): Promise<number> {
  const history = world.historyOf(keyOf(environment.metadata));
  const status = statusOf(environment, spares, obstacle, new Date().toISOString());
  if (isDeepStrictEqual(status, environment.status)) return Infinity;
  const dueInMs = history.statusWrittenAtMs + STATUS_INTERVAL_MS - Date.now();
  if (dueInMs > 0) return dueInMs;

  history.statusWrittenAtMs = Date.now();
  world.environments.record(await writeStatus(world.kube, ENVIRONMENTS, environment, status));
  if (obstacle && obstacle.reason !== environment.status?.conditions[0]?.reason) {
    await warn(world.kube, 'Environment', environment, obstacle);
  }
  return Infinity;
}

function statusOf(
  environment: Environment,
  spares: Spare[],
  obstacle: Obstacle | undefined,
  now: string,
): EnvironmentStatus {
  const warm = spares.filter(isWarm).length;
  const status = obstacle ? 'False' : 'True';
  const former = environment.status?.conditions[0];
  const { reason, message } = obstacle ?? {
    reason: 'Available',
    message: 'Nothing keeps pods from starting.',
  };
  const lastTransitionTime = former?.status === status ? former.lastTransitionTime : now;
  return {
    warm,
    starting: spares.length - warm,
    conditions: [{ type: 'Ready', status, reason, message: shorten(message), lastTransitionTime }],
  };
}
