import * as z from 'zod';
import { hasStatus } from '../../api/http.ts';
import { authorize, inNamespace, TO_ACT, type Need } from '../requests.ts';
import { NAMESPACE, type Api, type Cluster } from './context.ts';

const rightsSchema = z.object({
  start: z.boolean().describe('Start Rollouts.'),
  act: z.boolean().describe('Work in them.'),
  end: z.boolean().describe('Submit and cancel them.'),
});

/** So that a page offers only what will work. */
export function serveRights(api: Api, cluster: Cluster): void {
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
      const may = (need: Need): Promise<boolean> =>
        authorize(request, need, cluster).then(
          () => true,
          (error: unknown) => (hasStatus(error, 403) ? false : Promise.reject(error)),
        );
      const [start, act, end] = await Promise.all([
        may({ verb: 'create', resource: 'rollouts' }),
        may({ ...TO_ACT, orAgent: false }),
        may({ verb: 'patch', resource: 'rollouts' }),
      ]);
      return { start, act, end };
    },
  );
}
