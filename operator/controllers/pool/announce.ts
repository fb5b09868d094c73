import { isDeepStrictEqual } from 'node:util';
import { isShortage, type Waiter } from './fairness.ts';
import type { PoolHistory } from './history.ts';
import { isDefect, type Obstacle } from './obstacles.ts';

/** Telling a Rollout of an obstacle takes a write. Only so many are told at once, and the rest at this pace. */
const TOLD = { atOnce: 8, eachMs: 10 };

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
