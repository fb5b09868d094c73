// Who gets the next pod when there are too few.
import { evalOf } from '../../api/eval.ts';
import type { Rollout } from '../../api/rollout.ts';
import type { Obstacle } from './obstacles.ts';

export interface Waiter {
  rollout: Rollout;
  /** How many pods its Eval would already have when its turn came. A Rollout on its own has none. */
  rank: number;
}

/** What an Eval has had. */
interface Standing {
  pods: number;
  servedAtMs: number;
}

/** The Eval with the fewest pods goes first, then the one that has gone longest without, then the oldest Rollout. */
export function inFairOrder(
  oldestFirst: readonly Rollout[],
  standingOf: (attempt: Rollout) => Standing,
): Waiter[] {
  const standings = new Map<string, Standing>();
  const waiters = oldestFirst.map((rollout) => {
    const uid = evalOf(rollout)?.uid;
    if (uid === undefined) return { rollout, rank: 0, servedAtMs: 0 };
    const { pods, servedAtMs } = standings.get(uid) ?? standingOf(rollout);
    standings.set(uid, { pods: pods + 1, servedAtMs });
    return { rollout, rank: pods, servedAtMs };
  });
  return waiters.sort((a, b) => a.rank - b.rank || a.servedAtMs - b.servedAtMs);
}

/** Whether other pods' going would clear this obstacle. */
export function isShortage(obstacle: Obstacle | undefined): obstacle is Obstacle {
  if (obstacle?.reason === 'Unschedulable')
    return /Insufficient (cpu|memory)|Too many pods/.test(obstacle.message);
  return obstacle?.reason === 'QuotaExceeded';
}

/** Another pool in the namespace that is short of pods. */
export interface Rival {
  obstacle: Obstacle;
  first: Waiter;
}

/** Whether a rival has a better right to the next pod that the quota allows. */
export function isOutranked(first: Waiter | undefined, rivals: readonly Rival[]): boolean {
  return rivals.some(
    (rival) => rival.obstacle.reason === 'QuotaExceeded' && rival.first.rank < (first?.rank ?? 0),
  );
}
