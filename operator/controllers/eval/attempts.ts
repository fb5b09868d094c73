// From an attempt to its Rollout, and from a finished Rollout to its row.
import type { Usage } from '../../api/agent.ts';
import { EVAL_LABEL, type Eval } from '../../api/eval.ts';
import { API_VERSION, GROUP, ownedBy } from '../../api/meta.ts';
import { isLasting } from '../../api/result.ts';
import { isFinished, type Rollout, type RolloutRequest } from '../../api/rollout.ts';
import type { Manifest } from '../../kube/client.ts';
import type { Entry, Ledger, Row } from '../../results/ledger.ts';
import { rowOf } from '../../results/row.ts';
import { nameOfTry, type Try } from '../../results/tries.ts';
import { fingerprint } from '../fingerprint.ts';

const DELETED = {
  phase: 'Failed',
  reason: 'RolloutDeleted',
  message: 'The Rollout was deleted before it finished.',
} as const;

/** It depends on nothing else about the Eval, so that two Evals can be compared attempt by attempt. */
function seedFor(seed: number, task: string, attempt: number): number {
  return Number.parseInt(fingerprint([seed, task, attempt], 8), 16);
}

/** What a slot's next try follows on. */
function precedentAt(ledger: Ledger, slot: number): Row | undefined {
  return ledger.latestAt(slot) ?? ledger.plan.earlier?.[slot];
}

/** Work that has been stored is graded again, and never done again. */
export function rolloutFor(evaluation: Eval, ledger: Ledger, { slot, number }: Try): Manifest {
  const { task, digest, attempt } = ledger.attemptAt(slot);
  const { agent, seed, judge, timeoutSeconds, rolloutTtlSeconds } = evaluation.spec;
  const precedent = precedentAt(ledger, slot);
  const spec: RolloutRequest = {
    task,
    taskDigest: digest,
    seed: precedent?.seed ?? seedFor(seed, task, attempt),
    judge,
    ttlSecondsAfterFinished: rolloutTtlSeconds,
    ...(precedent?.submission ? { regrade: precedent.submission } : { agent, timeoutSeconds }),
  };
  const metadata = {
    name: nameOfTry(evaluation, { slot, number }),
    labels: { [EVAL_LABEL]: evaluation.metadata.name, [`${GROUP}/attempt`]: String(attempt) },
    ownerReferences: ownedBy('Eval', evaluation),
  };
  return { apiVersion: API_VERSION, kind: 'Rollout', metadata, spec };
}

interface Ended extends Try {
  /** Finished, or as it last stood before it was deleted. */
  rollout: Rollout;
  usage: Usage;
}

export function entryFor(
  evaluation: Eval,
  ledger: Ledger,
  { slot, number, rollout, usage }: Ended,
  now: string,
): Entry {
  const row = { ...rowOf(rollout, usage), ...(!isFinished(rollout) && { ...DELETED, finishedAt: now }) };
  const precedent = precedentAt(ledger, slot);
  const { episode, stop, seconds } = precedent ?? {};
  const { retries, cancel } = evaluation.spec;
  const mayRetry = row.phase === 'Failed' && !isLasting(row.reason) && !cancel;
  return {
    ...row,
    ...(rollout.spec.regrade && precedent && { episode, stop, seconds, usage: precedent.usage }),
    attempt: ledger.attemptAt(slot).attempt,
    tries: number,
    slot,
    isFinal: !mayRetry || number > retries,
  };
}
