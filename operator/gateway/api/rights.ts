import * as z from 'zod';
import type { Cluster } from '../cluster.ts';
import { inNamespace, TO_ACT, TO_END, TO_START, tokenOf, type Need } from '../requests.ts';
import { NAMESPACE, type Api } from './context.ts';

const rightsSchema = z.object({
  start: z.boolean().describe('Start Rollouts.'),
  act: z.boolean().describe('Work in them.'),
  end: z.boolean().describe('Submit and cancel them.'),
});

/** So that a page offers only what will work. */
export function serveRights(api: Api, { access }: Cluster): void {
  api.get(
    `${NAMESPACE}/rights`,
    {
      config: { needs: { verb: 'list', resource: 'rollouts' } },
      schema: {
        operationId: 'getRights',
        summary: 'Say what the caller may do besides looking',
        params: inNamespace,
        response: { 200: rightsSchema },
      },
    },
    async (request) => {
      const may = ({ verb, resource, subresource }: Need): Promise<boolean> =>
        access.allows(tokenOf(request), { ...request.params, verb, resource, subresource });
      const [start, act, end] = await Promise.all([may(TO_START), may(TO_ACT), may(TO_END)]);
      return { start, act, end };
    },
  );
}
