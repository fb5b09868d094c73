import { createMcpHandler } from '@modelcontextprotocol/server';
import { Rollouts } from '../../client/rollouts.ts';
import { mcpServer } from '../../mcp/server.ts';
import type { Cluster } from '../cluster.ts';
import { authorize, hangUpOf, named, TO_ACT, TO_SUBMIT } from '../requests.ts';
import type { Attachments } from './attachments.ts';
import { ROLLOUT, type Api } from './context.ts';
import { passToOwner } from './peers.ts';

/** Streamable HTTP, with no session: each request stands alone, so a client outlives any gateway. */
export function serveMcp(api: Api, cluster: Cluster, attachments: Attachments): void {
  api.route({
    method: ['POST', 'GET', 'DELETE'],
    url: `${ROLLOUT}/mcp`,
    config: { needs: TO_ACT },
    schema: { hide: true, params: named },
    preHandler: passToOwner(cluster),
    async handler(request, reply) {
      const { method, params, body } = request;
      const { rollout, endpoints } = await attachments.to(params);
      const submit = async (answer?: string): Promise<void> => {
        await authorize(request, TO_SUBMIT, cluster);
        await new Rollouts(cluster.kube, params.namespace).submitAsAgent(rollout, answer);
      };
      const handler = createMcpHandler(() =>
        mcpServer({ prompt: rollout.status.prompt ?? '', endpoints, submit }),
      );
      reply.raw.once('close', () => void handler.close());
      const headers = request.headers as Record<string, string>;
      const asked = new Request('http://gateway/mcp', { method, headers, signal: hangUpOf(reply) });
      return reply.send(await handler.fetch(asked, method === 'POST' ? { parsedBody: body } : {}));
    },
  });
}
