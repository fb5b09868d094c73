// Agents can reach the HTTP port, and an outage of the gateway would earn them a retry.
import type { Socket } from 'node:net';
import rateLimit from '@fastify/rate-limit';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { HttpError } from '../api/http.ts';
import { claimedIssuer } from '../api/signing.ts';
import { Crowds } from './crowds.ts';
import type { Pods } from './pods.ts';
import { tokenOf } from './requests.ts';

const MAX_CONNECTIONS_PER_POD = 16;
const MAX_REQUESTS_PER_SECOND = 500;
const UPGRADE_GRACE_MS = 30_000;

export async function guardAgainstAgents(app: FastifyInstance, pods: Pods): Promise<void> {
  const isAgent = ({ socket }: FastifyRequest): boolean =>
    pods.isInRollout(socket) || pods.isAgentPod(socket);
  const crowds = new Crowds(MAX_CONNECTIONS_PER_POD);
  app.server.on('connection', (socket: Socket) => {
    if (pods.isInRollout(socket)) crowds.admit(socket, socket.remoteAddress ?? '');
  });
  // Node leaves an upgraded socket to its handler, and a malformed request has none. A WebSocket lifts this.
  app.server.on('upgrade', (_request, socket: Socket) => {
    socket.on('error', () => {}).setTimeout(UPGRADE_GRACE_MS, () => socket.destroy());
  });

  // Agents behind one proxy share an address, so each Rollout that they name has its own count.
  await app.register(rateLimit, {
    global: false,
    max: MAX_REQUESTS_PER_SECOND,
    timeWindow: 1_000,
    allowList: (request) => !isAgent(request) && claimedIssuer(tokenOf(request)) !== 'nobody',
    keyGenerator: (request) =>
      isAgent(request) ? request.ip : `${request.ip} ${(request.params as { name?: string }).name}`,
  });
  app.addHook('onRequest', app.rateLimit());

  // A sidecar has a grant, and an agent a token. Neither needs a review by the API server.
  app.addHook('onRequest', async (request) => {
    if (claimedIssuer(tokenOf(request)) === 'other' && isAgent(request))
      throw new HttpError(403, 'An agent has no Kubernetes identity.');
  });
  // Closing drops whatever else a refused caller has sent ahead.
  app.addHook('onError', async (_request, reply) => void reply.header('connection', 'close'));
}

export function refuseRollouts({ socket }: FastifyRequest, pods: Pods): void {
  if (pods.isInRollout(socket)) throw new HttpError(403, "Not for a Rollout's pod.");
}
