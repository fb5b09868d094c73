import { isOver, type Eval } from '../../api/eval.ts';
import { fetchLedger, fetchRows } from '../../client/evals.ts';
import { compare, type Side } from '../../results/comparison.ts';
import { flatten } from '../../results/flat.ts';
import { harmless } from '../output.ts';
import { formatComparison, formatRows, type Format } from '../reports/results.ts';
import type { Session } from '../session.ts';

export async function results(
  session: Session,
  name: string,
  other: string | undefined,
  { output }: { output: Format },
): Promise<void> {
  if (other === undefined) {
    const rows = await fetchRows(await withResults(session, name), await session.gateway());
    process.stdout.write(formatRows(flatten(rows), output));
    return;
  }
  const comparison = compare(...(await Promise.all([sideOf(session, name), sideOf(session, other)])));
  process.stdout.write(formatComparison(comparison, output));
  for (const warning of comparison.warnings) console.error(harmless(`Warning: ${warning}`));
}

async function withResults(session: Session, name: string): Promise<Eval> {
  const evaluation = await session.evals.get(name);
  const { phase, reason, message, ledger } = evaluation.status;
  if (!ledger && isOver(evaluation))
    throw new Error(`Eval "${name}" is ${phase} (${reason}), and has no results. ${message}`);
  if (!isOver(evaluation)) console.error(`${name} is ${phase}. These are its results so far.`);
  return evaluation;
}

async function sideOf(session: Session, name: string): Promise<Side> {
  const evaluation = await withResults(session, name);
  const ledger = await fetchLedger(evaluation, await session.gateway());
  return {
    name: evaluation.metadata.name,
    tasks: ledger?.plan.tasks ?? [],
    rows: ledger?.rows('Pending') ?? [],
  };
}
