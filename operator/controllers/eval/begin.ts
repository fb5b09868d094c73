import { EVALS, isOver, type Eval, type EvalStatus } from '../../api/eval.ts';
import { ledgerOf } from '../../api/gateway.ts';
import { TASKS, type Task } from '../../api/task.ts';
import { fetchLedger } from '../../client/evals.ts';
import type { Ledger } from '../../results/ledger.ts';
import { ARRIVAL_GRACE_MS } from '../rollout/deadlines.ts';
import type { World } from '../world.ts';
import type { Book } from './book.ts';
import { planAttempts, planRegrade } from './plan.ts';
import { phaseStatus, progressStatus, type Remark } from './status.ts';

const SOURCE_RUNNING = 'EvalNotFinished';

/** The status that starts an Eval, or says why it cannot start. It reads no cache, since the plan is for good. */
export async function firstStatus(world: World, evaluation: Eval, book: Book): Promise<EvalStatus> {
  const now = new Date().toISOString();
  if (evaluation.spec.cancel)
    return phaseStatus(
      evaluation,
      'Cancelled',
      { reason: 'Cancelled', message: 'Cancelled before it began.' },
      now,
    );

  const ledger = await plan(world, evaluation);
  if ('reason' in ledger) {
    const mayArrive = Date.now() < Date.parse(evaluation.metadata.creationTimestamp) + ARRIVAL_GRACE_MS;
    return phaseStatus(
      evaluation,
      mayArrive || ledger.reason === SOURCE_RUNNING ? 'Pending' : 'Failed',
      ledger,
      now,
    );
  }
  return {
    ...progressStatus(evaluation, { ledger, running: 0 }, now),
    startedAt: now,
    ledger: await book.store(evaluation, ledger),
  };
}

async function plan(world: World, { metadata: { namespace }, spec }: Eval): Promise<Ledger | Remark> {
  const listTasks = async (): Promise<Task[]> => (await world.kube.list(TASKS, { namespace })).items;
  if (!spec.regrade) return planAttempts(spec, await listTasks());

  const source = await world.kube.get(EVALS, { namespace, name: spec.regrade });
  if (source && !isOver(source))
    return { reason: SOURCE_RUNNING, message: `Waiting for Eval "${spec.regrade}" to finish.` };
  const earlier = source && (await fetchLedger(source, world.gateway.storeFor(ledgerOf(source.metadata))));
  if (!earlier)
    return { reason: 'EvalNotFound', message: `There is no Eval "${spec.regrade}" with results.` };
  return planRegrade(earlier, await listTasks());
}
