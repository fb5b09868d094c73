import type { Subscore } from '../api/result.ts';
import type { Rollout } from '../api/rollout.ts';

export interface Grade {
  /** From 0 to 1. */
  reward: number;
  /** Full success. Partial credit is not a pass. */
  passed: boolean;
  /** Such as `Submitted` or `TimedOut`. */
  reason: string;
  message: string;
  subscores: Subscore[];
}

/** The Rollout failed or was cancelled. This is not a reward of 0, and belongs in no mean. */
export class NoReward extends Error {
  override readonly name = 'NoReward';
  readonly rollout: Rollout;
  readonly reason: string;

  constructor(rollout: Rollout) {
    const { phase, reason = '', message } = rollout.status;
    super(`Rollout "${rollout.metadata.name}" is ${phase} (${reason}): ${message}`);
    this.rollout = rollout;
    this.reason = reason;
  }
}

export function gradeOf(rollout: Rollout): Grade {
  const { reward, passed = false, reason = '', message = '', subscores = [] } = rollout.status;
  if (reward === undefined) throw new NoReward(rollout);
  return { reward, passed, reason, message, subscores };
}

export function unlessLost(rollout: Rollout): Rollout {
  if (rollout.status.phase === 'Failed' || rollout.status.phase === 'Cancelled') throw new NoReward(rollout);
  return rollout;
}
