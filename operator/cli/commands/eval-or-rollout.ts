// The commands that take an Eval or a Rollout.
import type { OutputFlags } from '../flags.ts';
import type { Session } from '../session.ts';
import * as evals from './eval.ts';
import * as rollouts from './rollout.ts';

export async function cancel(session: Session, name: string, flags: OutputFlags): Promise<void> {
  const found = await session.named(name);
  if ('evaluation' in found) return evals.cancel(session, found.evaluation, flags);
  return rollouts.cancel(session, found.rollout, flags);
}

export async function regrade(session: Session, name: string, flags: evals.LaunchFlags): Promise<void> {
  const found = await session.named(name);
  if ('evaluation' in found) return evals.regrade(session, found.evaluation, flags);
  if (flags.detach || flags.concurrency !== undefined)
    throw new Error(`--detach and --concurrency are for an Eval, and "${name}" is a Rollout.`);
  return rollouts.regrade(session, found.rollout, flags);
}
