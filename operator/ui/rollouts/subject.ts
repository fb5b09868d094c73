// What a page knows of an attempt: from its Rollout while that exists, and afterwards from its Eval's row.
import type { Stop, Usage } from '../../api/agent.ts';
import type { RolloutView } from '../../api/views.ts';
import type { Row } from '../../results/ledger.ts';
import { msBetween } from '../format.ts';

export interface Subject extends Omit<Partial<RolloutView>, 'phase'> {
  task: string;
  phase: RolloutView['phase'] | Row['phase'];
  /** The UID that the trace is stored under, if a model has run. */
  traceOwner?: string;
  submission?: { uid: string; digest: string };
  judge?: string;
  stop?: Stop;
  usage?: Usage;
  agentMs: number;
}

export function subjectOfRollout(rollout: RolloutView): Subject {
  const { uid, agent, artifacts, provenance, readyAt, gradingAt, finishedAt, regradeOf } = rollout;
  return {
    ...rollout,
    traceOwner: agent?.runner && uid,
    submission: artifacts?.submission ? { uid, digest: artifacts.submission } : undefined,
    judge: provenance?.judge,
    stop: agent?.stop,
    usage: agent?.usage,
    agentMs: regradeOf ? NaN : msBetween(readyAt, gradingAt ?? finishedAt),
  };
}

/** The row has the last word once it is final: after a regrade, only it knows the episode. */
export function subjectOfRow(row: Row, rollout?: RolloutView): Subject {
  const { rollout: id, episode, submission, usage, seconds = NaN, ...shared } = row;
  // An Eval that was made again under its name can have a Rollout of the same name.
  const own = rollout && rollout.uid === id?.uid ? subjectOfRollout(rollout) : undefined;
  if (own && row.phase === 'Pending') return own;
  const hasTrace = row.stop !== undefined || usage.steps > 0 || own?.traceOwner !== undefined;
  return {
    ...own,
    ...shared,
    ...id,
    open: false,
    traceOwner: hasTrace ? episode?.uid : undefined,
    submission: submission && { uid: submission.uid, digest: submission.submission },
    usage: hasTrace ? usage : undefined,
    agentMs: seconds * 1000,
  };
}
