import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { messageOf } from '../../api/errors.ts';
import { evalOf, EVALS, isOver, type Eval, type EvalStatus } from '../../api/eval.ts';
import { artifactsOf } from '../../api/gateway.ts';
import { hasStatus } from '../../api/http.ts';
import { nameOf } from '../../api/meta.ts';
import { INITIAL_STATUS, isFinished, ROLLOUTS } from '../../api/rollout.ts';
import { Rollouts } from '../../client/rollouts.ts';
import { fetchUsage } from '../../client/usage.ts';
import { isRefusal } from '../../kube/errors.ts';
import { warn } from '../../kube/events.ts';
import { restAfter, type Next } from '../../kube/queue.ts';
import { writeStatus } from '../../kube/status.ts';
import { Ledger } from '../../results/ledger.ts';
import { tryOf, type Try } from '../../results/tries.ts';
import { obstacleInRefusal } from '../pool/obstacles.ts';
import { POD_STARTING } from '../rollout/decide.ts';
import type { World } from '../world.ts';
import { entryFor, rolloutFor } from './attempts.ts';
import { firstStatus } from './begin.ts';
import type { Book } from './book.ts';
import { decide, type Child } from './decide.ts';
import { phaseStatus, progressStatus, type Remark } from './status.ts';

/** Rollouts start without waiting for this, and their results are written in batches. */
const STATUS_INTERVAL_MS = 1_000;
const TRACES_AT_ONCE = 4;
const RECHECK_MS = 1_000;

interface Case {
  world: World;
  evaluation: Eval;
  book: Book;
  ledger: Ledger;
}

export async function reconcileEval(world: World, key: string): Promise<Next> {
  const evaluation = world.evals.get(key);
  if (!isUnderWay(evaluation)) {
    // Its Rollouts may have reached the cache before it did, and only its book keeps them from expiring.
    if (!isUnderWay(await world.kube.get(EVALS, nameOf(key)))) world.books.close(key);
    return 'done';
  }
  const book = world.books.open(key);
  let ledger: Ledger | undefined;
  try {
    ledger = await book.ledgerOf(evaluation);
  } catch (error) {
    if (!hasStatus(error, 404)) throw error;
    const remark = { reason: 'ResultsLost', message: `The Eval's rows are gone. ${messageOf(error)}` };
    await publish(world, evaluation, phaseStatus(evaluation, 'Failed', remark, new Date().toISOString()));
    return 'done';
  }
  if (ledger) return advance({ world, evaluation, book, ledger });
  await publish(world, evaluation, await firstStatus(world, evaluation, book));
  return { afterMs: RECHECK_MS };
}

function isUnderWay(evaluation: Eval | undefined): evaluation is Eval {
  return evaluation !== undefined && !evaluation.metadata.deletionTimestamp && !isOver(evaluation);
}

async function advance(state: Case): Promise<Next> {
  const { world, evaluation, book, ledger } = state;
  const moves = decide({ evaluation, ledger, children: childrenOf(state) }, Date.now());
  for (const { rollout } of moves.forget) book.unrecorded.delete(rollout.metadata.name);

  const rollouts = new Rollouts(world.kube, evaluation.metadata.namespace);
  const [refusals] = await Promise.all([
    Promise.all(moves.start.map((next) => start(state, next))),
    ...moves.cancel.map(async ({ rollout }) => world.rollouts.record(await rollouts.end(rollout, 'cancel'))),
    ...moves.withdraw.map(({ rollout }) => world.kube.delete(ROLLOUTS, rollout, 'unchanged')),
  ]);
  const refusal = refusals.find((each) => each !== undefined);
  if (refusal?.reason === 'QuotaExceeded') await makeRoom(state, refusals.filter(Boolean).length);

  const running = moves.running.length + refusals.filter((each) => each === undefined).length;
  const intervalMs = STATUS_INTERVAL_MS + restAfter(ledger.size);
  const dueInMs = running === 0 ? 0 : book.statusWrittenAtMs + intervalMs - Date.now();
  if (dueInMs > 0) return { afterMs: dueInMs };
  await commit(state, moves.record, running, refusal ?? obstacleAmong(moves.running));
  return { afterMs: refusal ? RECHECK_MS : moves.wakeAtMs - Date.now() };
}

function childrenOf({ evaluation, book }: Case): Child[] {
  const children: Child[] = [];
  for (const [name, sighting] of book.unrecorded) {
    const { rollout, isGone } = sighting;
    const own =
      evalOf(rollout)?.uid === evaluation.metadata.uid && (sighting.try ??= tryOf(evaluation, rollout));
    if (own) children.push({ slot: own.slot, number: own.number, rollout, isGone });
    else book.unrecorded.delete(name);
  }
  return children;
}

/** Names are fixed, so no try can be started twice. Resolves with the API server's refusal, if there is one. */
async function start({ world, evaluation, book, ledger }: Case, next: Try): Promise<Remark | undefined> {
  const { namespace } = evaluation.metadata;
  const manifest = rolloutFor(evaluation, ledger, next);
  const { name } = manifest.metadata;
  try {
    const rollout = await world.kube.create(ROLLOUTS, namespace, manifest).catch((error: unknown) => {
      if (hasStatus(error, 409)) return world.kube.get(ROLLOUTS, { namespace, name });
      throw error;
    });
    if (rollout && !book.unrecorded.has(name)) book.unrecorded.set(name, { rollout, isGone: false });
    return undefined;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { reason, message } = obstacleInRefusal(messageOf(error));
    return { reason: reason === 'QuotaExceeded' ? reason : 'RolloutRejected', message };
  }
}

/** A quota on the number of Rollouts counts finished ones too. */
async function makeRoom({ world, evaluation, book }: Case, count: number): Promise<void> {
  const recorded = world.rolloutsByEval
    .get(evaluation.metadata.uid)
    .filter((rollout) => isFinished(rollout) && !book.unrecorded.has(rollout.metadata.name));
  await Promise.all(recorded.slice(0, count).map((rollout) => world.kube.delete(ROLLOUTS, rollout)));
}

function obstacleAmong(running: readonly Child[]): Remark | undefined {
  const ordinary = [INITIAL_STATUS.reason, POD_STARTING.reason];
  const { reason, message = '' } =
    running
      .map(({ rollout }) => rollout.status)
      .find(({ phase, reason = '' }) => phase === 'Pending' && !ordinary.includes(reason)) ?? {};
  return reason === undefined ? undefined : { reason, message };
}

/** The rows are stored first, and count only once the status names them. */
async function commit(
  state: Case,
  ended: readonly Child[],
  running: number,
  obstacle?: Remark,
): Promise<void> {
  const { world, evaluation, book, ledger: before } = state;
  const now = new Date().toISOString();
  const entries = await new PQueue({ concurrency: TRACES_AT_ONCE }).addAll(
    ended.map((child) => async () => {
      const usage = await fetchUsage(
        child.rollout,
        world.gateway.storeFor(artifactsOf(child.rollout.metadata)),
      );
      return entryFor(evaluation, before, { ...child, usage }, now);
    }),
  );
  const ledger = entries.length > 0 ? new Ledger(before.plan, [...before.entries, ...entries]) : before;
  const index = await book.store(evaluation, ledger);
  book.statusWrittenAtMs = Date.now();
  await publish(world, evaluation, {
    ...progressStatus(evaluation, { ledger, running, obstacle }, now),
    ledger: index,
  });
}

async function publish(world: World, evaluation: Eval, status: EvalStatus): Promise<void> {
  if (isDeepStrictEqual({ ...evaluation.status, ...JSON.parse(JSON.stringify(status)) }, evaluation.status))
    return;
  world.evals.record(await writeStatus(world.kube, EVALS, evaluation, status));
  if (status.phase === 'Failed') await warn(world.kube, 'Eval', evaluation, status);
}
