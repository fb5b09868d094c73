import * as z from 'zod';
import { notFound } from '../../api/http.ts';
import { keyOf, type KubeObject } from '../../api/meta.ts';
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
import type { Cluster } from '../cluster.ts';
import { inNamespace, named, tokenOf } from '../requests.ts';
import { NAMESPACE, type Api } from './context.ts';
import { page, pageOf, paging } from './paging.ts';
import { passes, rolloutFilter } from './rollout-filter.ts';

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
