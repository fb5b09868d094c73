// Every change of phase, as the status fields to write. The controller, runner and sidecar share them.
import type { Condition } from './fields.ts';
import {
  MAX_MESSAGE_LENGTH,
  MAX_NESTED_SUBSCORES,
  MAX_SUBSCORES,
  type Ending,
  type Outcome,
  type Subscore,
} from './result.ts';
import type { Claim, Rollout, RolloutStatus } from './rollout.ts';

const MAX_SUBSCORE_TEXT_LENGTH = 253;

/** The times of earlier phases, from which the conditions' transition times follow. */
export type History = Pick<RolloutStatus, 'readyAt' | 'gradingAt'> & { createdAt: string };

export function historyOf({ metadata, status }: Rollout): History {
  return { createdAt: metadata.creationTimestamp, readyAt: status.readyAt, gradingAt: status.gradingAt };
}

export function shorten(text: string, limit = MAX_MESSAGE_LENGTH): string {
  return (text.length <= limit ? text : `${text.slice(0, limit - 1)}…`).toWellFormed();
}

export function condition(
  type: string,
  holds: boolean,
  reason: string,
  lastTransitionTime: string,
): Condition {
  return { type, status: holds ? 'True' : 'False', reason, lastTransitionTime };
}

export function pendingStatus(reason: string, message: string, { createdAt }: History): RolloutStatus {
  const conditions = [
    condition('Ready', false, reason, createdAt),
    condition('Finished', false, reason, createdAt),
  ];
  return { phase: 'Pending', reason, message: shorten(message), conditions };
}

export function readyStatus(claim: Claim, { createdAt }: History): RolloutStatus {
  const reason = 'Staged';
  const conditions = [
    condition('Ready', true, reason, claim.readyAt),
    condition('Finished', false, reason, createdAt),
  ];
  return {
    ...claim,
    phase: 'Ready',
    reason,
    message: 'The task is staged and the clock is running.',
    conditions,
  };
}

export function gradingStatus(
  reason: Ending | 'NoVerdict',
  { createdAt }: History,
  now: string,
): RolloutStatus {
  const conditions = [
    condition('Ready', false, reason, now),
    condition('Finished', false, reason, createdAt),
  ];
  return { phase: 'Grading', reason, message: 'The work is being graded.', gradingAt: now, conditions };
}

export function finishedStatus(outcome: Outcome, history: History, now: string): RolloutStatus {
  const { createdAt, readyAt, gradingAt } = history;
  const unreadySince = gradingAt ?? (readyAt ? now : createdAt);
  return {
    ...outcome,
    ...(outcome.phase === 'Graded' && { subscores: outcome.subscores.slice(0, MAX_SUBSCORES).map(inBrief) }),
    message: shorten(outcome.message),
    gradingAt,
    finishedAt: now,
    conditions: [
      condition('Ready', false, outcome.reason, unreadySince),
      condition('Finished', true, outcome.reason, now),
    ],
  };
}

function inBrief({ name, message, subscores, ...scores }: Subscore): Subscore {
  return {
    ...scores,
    name: shorten(name, MAX_SUBSCORE_TEXT_LENGTH),
    message: message && shorten(message, MAX_SUBSCORE_TEXT_LENGTH),
    subscores: subscores?.slice(0, MAX_NESTED_SUBSCORES).map(inBrief),
  };
}
