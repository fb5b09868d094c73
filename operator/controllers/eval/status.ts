import { isOver, type Eval, type EvalStatus } from '../../api/eval.ts';
import { condition, shorten } from '../../api/status.ts';
import type { Ledger } from '../../results/ledger.ts';
import { summarize } from '../../results/summary.ts';

export interface Remark {
  reason: string;
  message: string;
}

export function phaseStatus(
  { metadata }: Eval,
  phase: EvalStatus['phase'],
  { reason, message }: Remark,
  now: string,
): EvalStatus {
  const isFinal = isOver({ status: { phase } });
  return {
    phase,
    reason,
    message: shorten(message),
    conditions: [condition('Finished', isFinal, reason, isFinal ? now : metadata.creationTimestamp)],
    finishedAt: isFinal ? now : undefined,
  };
}

interface Progress {
  ledger: Ledger;
  running: number;
  /** Why Rollouts are waiting, if they are. */
  obstacle?: Remark;
}

export function progressStatus(
  evaluation: Eval,
  { ledger, running, obstacle }: Progress,
  now: string,
): EvalStatus {
  const { cancel, suspend } = evaluation.spec;
  const isStopped = cancel && running === 0;
  const summary = summarize(ledger.rows(isStopped ? 'Cancelled' : 'Pending'));
  const { total, graded, failed, cancelled } = summary;
  const hasEnded = graded + failed + cancelled === total;

  const endedAs = cancel && cancelled > 0 ? 'Cancelled' : 'Completed';
  const phase = hasEnded ? endedAs : suspend && !cancel ? 'Suspended' : 'Running';
  const message = `${graded} graded and ${failed} failed, of ${total}.`;
  const remark = phase === 'Running' && obstacle ? obstacle : { reason: phase, message };
  return { ...summary, running, ...phaseStatus(evaluation, phase, remark, now) };
}
