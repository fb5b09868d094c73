// What Evals have left in the store, cut down to what a page shows at once.
import { json } from 'node:stream/consumers';
import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import { messageOf } from '../../api/errors.ts';
import { evalOf, isOver, type Eval } from '../../api/eval.ts';
import { objectName } from '../../api/fields.ts';
import { blobPath, ledgerOf, type BlobOwner } from '../../api/gateway.ts';
import { HttpError, notFound } from '../../api/http.ts';
import { MiB } from '../../api/limits.ts';
import { keyOf, type ObjectName } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import { compare, type Side } from '../../results/comparison.ts';
import { gridOf, gridSchema } from '../../results/grid.ts';
import { readLedger, type Ledger, type Row } from '../../results/ledger.ts';
import { tryOf } from '../../results/tries.ts';
import type { Cluster } from '../cluster.ts';
import { named } from '../requests.ts';
import { NAMESPACE, type Api } from './context.ts';

const EVAL = `${NAMESPACE}/evals/:name`;

/** Room for the largest Eval. A page asks again at each change, when only the newest segment is new. */
const SEGMENT_CACHE = { maxSize: 128 * MiB, ttl: 5 * 60_000, ttlAutopurge: true, updateAgeOnGet: true };

/** The ledger's rows, where an attempt that it does not have yet names its Rollout. */
export function rowsSoFar(evaluation: Eval, ledger: Ledger, rollouts: Iterable<Rollout>): Row[] {
  const rows = ledger.rows(isOver(evaluation) ? 'Cancelled' : 'Pending');
  for (const rollout of rollouts) {
    const { name, uid } = rollout.metadata;
    const own = evalOf(rollout)?.uid === evaluation.metadata.uid && tryOf(evaluation, rollout);
    const row = own && rows[own.slot];
    if (row && row.phase === 'Pending' && own.number > row.tries)
      rows[own.slot] = { ...row, tries: own.number, rollout: { name, uid } };
  }
  return rows;
}

export function serveResults(api: Api, { store, evals, rollouts }: Cluster): void {
  const config = { needs: { verb: 'get', resource: 'evals', subresource: 'blobs' } } as const;
  const segments = new LRUCache<string, object, [BlobOwner, string]>({
    ...SEGMENT_CACHE,
    ignoreFetchAbort: true,
    async fetchMethod(_key, _stale, { context, options }) {
      const { size, content } = await store.get(...context);
      options.size = size;
      return (await json(content)) as object;
    },
  });

  async function resultsOf(name: ObjectName): Promise<Side> {
    const evaluation = evals.get(keyOf(name));
    if (!evaluation) throw notFound('Eval', name);
    if (!evaluation.status.ledger) return { name: name.name, tasks: [], rows: [] };
    const owner = ledgerOf(evaluation.metadata);
    const ledger = await readLedger(evaluation.status.ledger, (part) =>
      segments.fetch(blobPath(owner, part), { context: [owner, part] }),
    );
    const rows = rowsSoFar(evaluation, ledger, rollouts.values());
    return { name: name.name, tasks: ledger.plan.tasks, rows };
  }

  api.get(
    `${EVAL}/grid`,
    {
      config,
      schema: {
        operationId: 'getGrid',
        summary: "Get an Eval's rewards, by Task and attempt",
        params: named,
        response: { 200: gridSchema },
      },
    },
    async ({ params }) => gridOf((await resultsOf(params)).rows),
  );

  api.get(
    `${EVAL}/tasks/:task/attempts/:attempt`,
    {
      config,
      schema: {
        operationId: 'getAttempt',
        summary: 'Get one attempt, even after its Rollout has expired',
        params: named.extend({ task: objectName, attempt: z.coerce.number().int().min(1) }),
        response: { 200: z.looseObject({}).describe("A row of the Eval's ledger.") },
      },
    },
    async ({ params: { task, attempt, ...name } }) => {
      const row = (await resultsOf(name)).rows.find((each) => each.task === task && each.attempt === attempt);
      if (!row) throw new HttpError(404, `Eval "${name.name}" has no attempt ${attempt} at Task "${task}".`);
      return { ...row };
    },
  );

  api.get(
    `${EVAL}/comparisons/:other`,
    {
      config,
      schema: {
        operationId: 'compareEvals',
        summary: 'Compare two Evals',
        params: named.extend({ other: objectName }),
        response: { 200: z.looseObject({}).describe('As `rollyard results A B -o json` prints it.') },
      },
    },
    async ({ params }) => {
      const sides = await Promise.all([resultsOf(params), resultsOf({ ...params, name: params.other })]);
      try {
        return { ...compare(...sides) };
      } catch (error) {
        throw new HttpError(422, messageOf(error));
      }
    },
  );
}
