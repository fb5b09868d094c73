import type { Eval } from '../../api/eval.ts';
import { isFinished, type Rollout } from '../../api/rollout.ts';
import type { Entry, Ledger } from '../../results/ledger.ts';
import type { Try } from '../../results/tries.ts';

const RETRY_PAUSE_MS = { first: 1_000, most: 60_000 };
/** So that a large Eval starts without a storm of requests, and others get their turn. */
const MAX_STARTS_AT_ONCE = 32;

export interface Child extends Try {
  rollout: Rollout;
  isGone: boolean;
}

export interface Observed {
  evaluation: Eval;
  ledger: Ledger;
  /** At least those that the ledger does not have yet. */
  children: readonly Child[];
}

interface Moves {
  /** They have ended, and belong in the ledger. */
  record: Child[];
  /** They are in the ledger, or went before any agent saw them. */
  forget: Child[];
  running: Child[];
  start: Try[];
  cancel: Child[];
  /** To be deleted, if they are still Pending. */
  withdraw: Child[];
  /** When a retry falls due. */
  wakeAtMs: number;
}

function dueAtMs(latest: Entry | undefined): number {
  if (!latest) return 0;
  const pauseMs = Math.min(RETRY_PAUSE_MS.first * 4 ** (latest.tries - 1), RETRY_PAUSE_MS.most);
  return Date.parse(latest.finishedAt ?? '') + pauseMs;
}

export function decide({ evaluation: { spec }, ledger, children }: Observed, nowMs: number): Moves {
  const fateOf = ({ slot, number, rollout, isGone }: Child): 'record' | 'forget' | 'running' => {
    if (number <= (ledger.latestAt(slot)?.tries ?? 0)) return 'forget';
    if (isGone && rollout.status.phase === 'Pending') return 'forget';
    return isGone || isFinished(rollout) ? 'record' : 'running';
  };
  const { record = [], forget = [], running = [] } = Object.groupBy(children, fateOf);

  const taken = new Set([...record, ...running].map(({ slot }) => slot));
  const room =
    spec.cancel || spec.suspend ? 0 : Math.min(spec.concurrency - running.length, MAX_STARTS_AT_ONCE);
  const start: Try[] = [];
  let wakeAtMs = Infinity;
  for (let slot = 0; slot < ledger.size && start.length < room; slot++) {
    const latest = ledger.latestAt(slot);
    if (latest?.isFinal || taken.has(slot)) continue;
    if (dueAtMs(latest) <= nowMs) start.push({ slot, number: (latest?.tries ?? 0) + 1 });
    else wakeAtMs = Math.min(wakeAtMs, dueAtMs(latest));
  }

  return {
    record,
    forget,
    running,
    start,
    cancel: running.filter(({ rollout }) => spec.cancel && !rollout.spec.cancel),
    withdraw: running.filter(
      ({ rollout }) => spec.suspend && !spec.cancel && rollout.status.phase === 'Pending',
    ),
    wakeAtMs,
  };
}
