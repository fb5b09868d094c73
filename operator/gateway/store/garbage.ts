// Which of a namespace's files nothing refers to any more.
import { isOver, type Eval } from '../../api/eval.ts';
import { filesOf, ledgerOf } from '../../api/gateway.ts';
import type { Rollout } from '../../api/rollout.ts';
import { storedDigestsOf, type Task } from '../../api/task.ts';
import { digestsIn, type Row } from '../../results/ledger.ts';
import { keyOfFile } from './store.ts';

/** For a reader that still holds an earlier status of the Eval. */
const SUPERSEDED_MS = 3_600_000;

export interface Referrers {
  tasks: readonly Task[];
  rollouts: readonly Rollout[];
  evals: readonly Eval[];
  /** The UIDs of the Rollouts in those Evals' rows. */
  recorded: ReadonlySet<string>;
}

export function rolloutsIn({ rollout, episode, submission }: Row): string[] {
  return [rollout, episode, submission].flatMap((id) => id?.uid ?? []);
}

/** Gives how old a file must be to go. What is referred to, or is not understood, stays for ever. */
export function lifetimes(
  { tasks, rollouts, evals, recorded }: Referrers,
  retentionMs: number,
): (key: string) => number {
  const kept = new Set([...tasks.flatMap(storedFilesOf), ...evals.flatMap(ledgerFilesOf)]);
  const present = new Set(rollouts.flatMap(({ metadata, spec }) => [metadata.uid, spec.regrade?.uid]));
  const evalsByUID = new Map(evals.map((evaluation) => [evaluation.metadata.uid, evaluation]));

  return (key) => {
    const [, , kind, id = ''] = key.split('/');
    if (kind === 'rollouts') return present.has(id) || recorded.has(id) ? Infinity : retentionMs;
    if (kept.has(key) || (kind !== 'tasks' && kind !== 'evals')) return Infinity;
    const evaluation = kind === 'evals' ? evalsByUID.get(id) : undefined;
    if (!evaluation) return retentionMs;
    return isOver(evaluation) ? SUPERSEDED_MS : Infinity;
  };
}

function storedFilesOf(task: Task): string[] {
  return storedDigestsOf(task).map((digest) => keyOfFile(filesOf(task.metadata), digest));
}

function ledgerFilesOf({ metadata, status: { ledger } }: Eval): string[] {
  return ledger ? digestsIn(ledger).map((digest) => keyOfFile(ledgerOf(metadata), digest)) : [];
}
