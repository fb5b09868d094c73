import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import PQueue from 'p-queue';
import type { Logger } from 'pino';
import { EVALS } from '../../api/eval.ts';
import { ledgerOf } from '../../api/gateway.ts';
import { ROLLOUTS } from '../../api/rollout.ts';
import { TASKS } from '../../api/task.ts';
import type { Kube } from '../../kube/client.ts';
import { readLedger } from '../../results/ledger.ts';
import { metrics } from '../metrics.ts';
import { lifetimes, rolloutsIn, type Referrers } from './garbage.ts';
import { folderOf, type Store } from './store.ts';

/** A store may have been restored ahead of the objects that refer to it. */
const FIRST_PAUSE_MS = 3_600_000;
const PAUSE_MS = 6 * 3_600_000;
const REMOVALS_AT_ONCE = 16;

interface Collection {
  kube: Pick<Kube, 'list'>;
  store: Store;
  retentionDays: number;
}

/** Any number of gateways may do this at once. */
export async function keepCollecting(
  collection: Collection,
  namespaces: readonly string[],
  log: Logger,
): Promise<never> {
  await sleep(FIRST_PAUSE_MS);
  for (;;) {
    for (const namespace of namespaces) {
      await collect(collection, namespace, Date.now()).then(
        (files) => log.info({ namespace, files }, 'Collected'),
        (err: unknown) => log.warn({ err, namespace }, 'Collecting stopped, and will be tried again'),
      );
    }
    await sleep(PAUSE_MS);
  }
}

/** Resolves with how many files it removed. It removes none unless it has read all that could refer to one. */
export async function collect(collection: Collection, namespace: string, nowMs: number): Promise<number> {
  const { shelf } = collection.store;
  const lifetimeOf = lifetimes(
    await referrersIn(collection, namespace),
    collection.retentionDays * 86_400_000,
  );
  const removals = new PQueue({ concurrency: REMOVALS_AT_ONCE });
  let removed = 0;
  for await (const { key, modifiedMs } of shelf.list(folderOf(namespace))) {
    if (nowMs - modifiedMs <= lifetimeOf(key)) continue;
    await removals.onSizeLessThan(REMOVALS_AT_ONCE);
    // What fails now is found again next time.
    removals.add(() => shelf.remove(key).then(() => removed++)).catch(() => {});
  }
  await removals.onIdle();
  metrics.collected.inc(removed);
  return removed;
}

async function referrersIn({ kube, store }: Collection, namespace: string): Promise<Referrers> {
  // In this order: an Eval's Rollout expires only once the ledger has it.
  const { items: rollouts } = await kube.list(ROLLOUTS, { namespace });
  const { items: evals } = await kube.list(EVALS, { namespace });
  const { items: tasks } = await kube.list(TASKS, { namespace });
  const recorded = new Set<string>();
  for (const { metadata, status } of evals) {
    if (!status.ledger) continue;
    const { plan, entries } = await readLedger(status.ledger, async (digest) =>
      json((await store.get(ledgerOf(metadata), digest)).content),
    );
    for (const uid of [...(plan.earlier ?? []), ...entries].flatMap(rolloutsIn)) recorded.add(uid);
  }
  return { rollouts, evals, tasks, recorded };
}
