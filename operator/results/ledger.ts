// An Eval's results. They live in the store, and a write to its status commits them.
import { NO_USAGE, type Stop, type Usage } from '../api/agent.ts';
import type { LedgerIndex } from '../api/eval.ts';
import { FORMAT_VERSIONS, requireKnownVersion } from '../api/formats.ts';
import type { Artifacts, Regrade, RolloutStatus } from '../api/rollout.ts';

export const LEDGER_FORMAT = FORMAT_VERSIONS.ledger;

export interface RolloutId {
  name: string;
  uid: string;
}

/** One attempt, as far as it has got. */
export interface Row extends Pick<RolloutStatus, 'reason' | 'message' | 'reward' | 'passed' | 'seed'> {
  /** Running is for an attempt whose Rollout the ledger does not have yet. */
  phase: RolloutStatus['phase'] | 'Running';
  task: string;
  /** From 1. */
  attempt: number;
  /** How many Rollouts it has taken. */
  tries: number;
  /** The last of them, which owns the artifacts. */
  rollout?: RolloutId;
  artifacts?: Artifacts;
  /** The Rollout in which the agent worked, which owns the trace. After a regrade it is an earlier one. */
  episode?: RolloutId;
  /** The stored work, for a regrade. */
  submission?: Regrade;
  judge?: string;
  stop?: Stop;
  usage: Usage;
  /** The agent's time. */
  seconds?: number;
  finishedAt?: string;
}

/** A finished Rollout. */
export interface Entry extends Row {
  /** Its attempt's place in the plan. */
  slot: number;
  /** False if the attempt is to be tried again. */
  isFinal: boolean;
}

export interface Plan {
  version: typeof LEDGER_FORMAT;
  tasks: { name: string; digest: string }[];
  attempts: number;
  /** For a regrade: the earlier Eval's rows, by slot. */
  earlier?: Row[];
}

export interface Segment {
  version: typeof LEDGER_FORMAT;
  entries: Entry[];
}

/** Immutable. Slots go round the Tasks, so that an unfinished Eval has sampled them evenly. */
export class Ledger {
  readonly plan: Plan;
  readonly entries: readonly Entry[];
  readonly #latest = new Map<number, Entry>();

  constructor(plan: Plan, entries: readonly Entry[] = []) {
    this.plan = plan;
    this.entries = entries;
    for (const entry of entries) this.#latest.set(entry.slot, entry);
  }

  get size(): number {
    return this.plan.tasks.length * this.plan.attempts;
  }

  attemptAt(slot: number): { task: string; digest: string; attempt: number } {
    const { tasks } = this.plan;
    const { name = '', digest = '' } = tasks[slot % tasks.length] ?? {};
    return { task: name, digest, attempt: Math.floor(slot / tasks.length) + 1 };
  }

  latestAt(slot: number): Entry | undefined {
    return this.#latest.get(slot);
  }

  /** One for each slot. An attempt that has not ended has the given phase. */
  rows(unended: 'Pending' | 'Cancelled'): Row[] {
    return Array.from({ length: this.size }, (_, slot) => {
      const latest = this.latestAt(slot);
      if (latest?.isFinal) return latest;
      const { task, attempt } = this.attemptAt(slot);
      return { task, attempt, tries: latest?.tries ?? 0, phase: unended, usage: NO_USAGE };
    });
  }
}

/** The plan's, and then each segment's. */
export function digestsIn({ plan, segments }: LedgerIndex): string[] {
  return [plan, ...segments.map(({ digest }) => digest)];
}

export async function readLedger(
  index: LedgerIndex,
  read: (digest: string) => Promise<unknown>,
): Promise<Ledger> {
  const [plan, ...segments] = (await Promise.all(digestsIn(index).map(read))) as [Plan, ...Segment[]];
  for (const { version } of [plan, ...segments]) requireKnownVersion('ledger', version);
  return new Ledger(
    plan,
    segments.flatMap(({ entries }) => entries),
  );
}

/** The segments to keep when entries are added; a new one takes all the rest. Each is over twice the next, so they stay few. */
export function segmentsToKeep(segments: LedgerIndex['segments'], added: number): LedgerIndex['segments'] {
  const last = segments.at(-1);
  return last && last.rows <= 2 * added ? segmentsToKeep(segments.slice(0, -1), added + last.rows) : segments;
}
