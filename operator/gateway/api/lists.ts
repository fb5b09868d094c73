import * as z from 'zod';
import { evalOf } from '../../api/eval.ts';
import { objectName } from '../../api/fields.ts';
import { notFound } from '../../api/http.ts';
import { keyOf, type KubeObject } from '../../api/meta.ts';
import { rolloutStatusSchema } from '../../api/rollout-status.ts';
import type { Rollout } from '../../api/rollout.ts';
import { TASKS } from '../../api/task.ts';
import {
  environmentView,
  evalView,
  rolloutBrief,
  taskView,
  viewOfEnvironment,
  viewOfEval,
  viewOfRollout,
  viewOfTask,
} from '../../api/views.ts';
import type { Cache } from '../../kube/cache.ts';
import { inNamespace, named, tokenOf } from '../requests.ts';
import { NAMESPACE, type Api, type Cluster } from './context.ts';

export const rolloutFilter = z.object({
  task: objectName.optional().describe('Only attempts at this Task.'),
  eval: objectName.optional().describe("Only this Eval's."),
  phase: rolloutStatusSchema.shape.phase.optional().describe('Only those in this phase.'),
  label: z
    .string()
    .regex(/^[^=]+=/, 'Expected KEY=VALUE')
    .optional()
    .describe('Only those with this KEY=VALUE.'),
});

export function passes(
  rollout: Rollout,
  { task, eval: evaluation, phase, label }: z.infer<typeof rolloutFilter>,
): boolean {
  const [key = '', value] = label?.split('=') ?? [];
  return (
    (!task || rollout.spec.task === task) &&
    (!evaluation || evalOf(rollout)?.name === evaluation) &&
    (!phase || rollout.status.phase === phase) &&
    (!label || rollout.metadata.labels?.[key] === value)
  );
}

const paging = z.strictObject({
  limit: z.coerce.number().int().min(1).max(1000).default(100).describe('The most items in one answer.'),
  cursor: z.string().max(128).optional().describe('The `next` of the answer before.'),
});

function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodType<{ items: z.output<Item>[]; total: number; next?: string }> {
  return z.object({
    items: z.array(item).describe('The newest first.'),
    total: z.int().describe('In all pages.'),
    next: z.string().optional().describe('If there are more: the `cursor` for them.'),
  });
}

/** The cursor is a place in the order, so nothing is skipped or repeated when objects come and go. */
export function page<T extends KubeObject, View>(
  objects: T[],
  { limit, cursor }: z.infer<typeof paging>,
  view: (object: T) => View,
): { items: View[]; total: number; next?: string } {
  const rest = objects
    .map((object) => ({ object, place: `${object.metadata.creationTimestamp}/${object.metadata.name}` }))
    .filter(({ place }) => cursor === undefined || place < cursor)
    .sort((a, b) => (a.place < b.place ? 1 : -1));
  const items = rest.slice(0, limit).map(({ object }) => view(object));
  return { items, total: objects.length, next: rest.length > limit ? rest[limit - 1]?.place : undefined };
}

function within<T extends KubeObject>(cache: Cache<T>, namespace: string): T[] {
  return cache
    .values()
    .filter(({ metadata }) => metadata.namespace === namespace)
    .toArray();
}

export function serveLists(api: Api, cluster: Cluster): void {
  const { kube, access, namespaces, rollouts, evals, environments } = cluster;

  api.get(
    '/v1/namespaces',
    {
      schema: {
        operationId: 'listNamespaces',
        summary: 'List the namespaces whose Rollouts the caller may list',
        response: { 200: z.object({ items: z.array(z.string()) }) },
      },
    },
    async (request) => {
      const items: string[] = [];
      for (const namespace of namespaces) {
        if (await access.allows(tokenOf(request), { namespace, verb: 'list', resource: 'rollouts' }))
          items.push(namespace);
      }
      return { items };
    },
  );

  api.get(
    `${NAMESPACE}/rollouts`,
    {
      config: { needs: { verb: 'list', resource: 'rollouts' } },
      schema: {
        operationId: 'listRollouts',
        summary: 'List Rollouts',
        params: inNamespace,
        querystring: z.strictObject({ ...rolloutFilter.shape, ...paging.shape }),
        response: { 200: pageOf(rolloutBrief) },
      },
    },
    ({ params, query }) =>
      page(
        within(rollouts, params.namespace).filter((rollout) => passes(rollout, query)),
        query,
        viewOfRollout,
      ),
  );

  api.get(
    `${NAMESPACE}/evals`,
    {
      config: { needs: { verb: 'list', resource: 'evals' } },
      schema: {
        operationId: 'listEvals',
        summary: 'List Evals',
        params: inNamespace,
        querystring: paging,
        response: { 200: pageOf(evalView) },
      },
    },
    ({ params, query }) => page(within(evals, params.namespace), query, viewOfEval),
  );

  api.get(
    `${NAMESPACE}/evals/:name`,
    {
      config: { needs: { verb: 'get', resource: 'evals' } },
      schema: { operationId: 'getEval', summary: 'Get an Eval', params: named, response: { 200: evalView } },
    },
    ({ params }) => {
      const evaluation = evals.get(keyOf(params));
      if (!evaluation) throw notFound('Eval', params);
      return viewOfEval(evaluation);
    },
  );

  api.get(
    `${NAMESPACE}/environments`,
    {
      config: { needs: { verb: 'list', resource: 'environments' } },
      schema: {
        operationId: 'listEnvironments',
        summary: 'List Environments and their warm pools',
        params: inNamespace,
        querystring: paging,
        response: { 200: pageOf(environmentView) },
      },
    },
    ({ params, query }) => page(within(environments, params.namespace), query, viewOfEnvironment),
  );

  // Tasks are large and seldom listed, so they are not kept.
  api.get(
    `${NAMESPACE}/tasks`,
    {
      config: { needs: { verb: 'list', resource: 'tasks' } },
      schema: {
        operationId: 'listTasks',
        summary: 'List Tasks',
        params: inNamespace,
        querystring: paging,
        response: { 200: pageOf(taskView) },
      },
    },
    async ({ params, query }) => page((await kube.list(TASKS, params)).items, query, viewOfTask),
  );
}
