import { json } from 'node:stream/consumers';
import { EVALS, isOver, type Eval, type EvalRequest } from '../api/eval.ts';
import { ledgerOf } from '../api/gateway.ts';
import type { Kube } from '../kube/client.ts';
import { withRunning } from '../results/grid.ts';
import { readLedger, type Ledger, type Row } from '../results/ledger.ts';
import type { Gateway } from './gateway.ts';
import { Objects } from './objects.ts';

export class Evals extends Objects<Eval> {
  constructor(kube: Kube, namespace: string) {
    super(kube, namespace, 'Eval', EVALS);
  }

  create(spec: EvalRequest, name?: string): Promise<Eval> {
    return this.add(spec, name, spec.regrade ?? 'eval');
  }

  finished(evaluation: Eval, onProgress?: (evaluation: Eval) => void): Promise<Eval> {
    return this.until(evaluation, isOver, onProgress);
  }
}

/** Undefined until the Eval has chosen its Tasks. */
export async function fetchLedger({ metadata, status }: Eval, gateway: Gateway): Promise<Ledger | undefined> {
  const read = async (digest: string): Promise<unknown> =>
    json(await gateway.download(ledgerOf(metadata), digest));
  return status.ledger && readLedger(status.ledger, read);
}

/** One for each attempt, whether it has ended or not, and whether its Rollout still exists or not. */
export async function fetchRows(evaluation: Eval, gateway: Gateway): Promise<Row[]> {
  const ledger = await fetchLedger(evaluation, gateway);
  if (!ledger) return [];
  if (isOver(evaluation)) return ledger.rows('Cancelled');
  return withRunning(ledger.rows('Pending'), await gateway.grid(evaluation.metadata));
}
