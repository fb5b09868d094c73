import type { Socket } from 'node:net';
import { finished } from 'node:stream';
import rateLimit from '@fastify/rate-limit';
import websocket from '@fastify/websocket';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type FastifyRequest } from 'fastify';
import { createWebSocketStream } from 'ws';
import * as z from 'zod';
import { capabilitySchema } from '../api/environment.ts';
import { HEALTH_PATH, OPENAPI_PATH, VIEW_ONLY } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';
import { inMiB, MiB } from '../api/limits.ts';
import { claimedIssuer } from '../api/signing.ts';
import type { Cluster } from './api/context.ts';
import { answerTo } from '../client/errors.ts';
import { serveApi } from './api/index.ts';
import { serveCdp } from './cdp.ts';
import { Crowds } from './crowds.ts';
import { serveDashboard } from './dashboard.ts';
import { serveJudge } from './judge/routes.ts';
import { metrics } from './metrics.ts';
import { admitter, parsed, tokenOf, type Admit } from './requests.ts';
import { serveStore } from './store/routes.ts';

const MAX_CONNECTIONS_PER_POD = 16;
const MAX_REQUESTS_PER_SECOND = 500;
const MAX_JSON_BYTES = 4 * MiB;
const UPGRADE_GRACE_MS = 30_000;

const TUNNEL_ROUTE = '/v1/namespaces/:namespace/rollouts/:name/tunnels/:capability/:mode?';

const tunnelParams = z
  .object({ capability: capabilitySchema, mode: z.literal(VIEW_ONLY).optional() })
  .refine(({ capability, mode }) => !mode || capability === 'rfb', 'Only rfb can be view-only.');

export async function httpServer(cluster: Cluster, log: FastifyBaseLogger): Promise<FastifyInstance> {
  // A query may hold a token.
  const serializers = { req: ({ method, url }: FastifyRequest) => `${method} ${url.split('?')[0]}` };
  const app = Fastify({
    loggerInstance: log.child({}, { level: 'warn', serializers }),
    forceCloseConnections: true,
    bodyLimit: MAX_JSON_BYTES,
  });
  await app.register(websocket, { options: { maxPayload: 4 * MiB } });
  // Bodies are streamed to the store, after their sender has been checked.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));

  app.addHook('onResponse', async ({ routeOptions }, { statusCode }) =>
    metrics.requests.inc({ route: routeOptions.url ?? '', status: statusCode }),
  );
  app.addHook('onError', async ({ routeOptions }, _reply, error) => {
    if (error.code === 'FST_ERR_CTP_BODY_TOO_LARGE')
      error.message = `A JSON body may take at most ${inMiB(routeOptions.bodyLimit)}.`;
  });
  await guardAgainstAgents(app, cluster);
  app.setNotFoundHandler(({ method }, reply) =>
    reply
      .code(404)
      .send(answerTo(new HttpError(404, `No route takes this ${method}. See ${OPENAPI_PATH}.`)).body),
  );
  app.get(HEALTH_PATH, () => ({ ok: true }));
  serveStore(app, cluster.access, cluster.store);
  await app.register(async (scope) => serveJudge(scope, cluster.access, cluster.judge));
  await app.register(async (scope) => {
    // A sidecar needs none of these, and its agent could make them slow.
    scope.addHook('onRequest', async (request) => refuseRollouts(request, cluster));
    const admit = admitter(cluster.access, cluster.pods);
    serveTunnels(scope, admit);
    serveCdp(scope, admit);
    serveDashboard(scope);
    await scope.register((inner) => serveApi(inner, cluster));
  });
  return app;
}

/** Agents can reach this port, and an outage of the gateway would earn them a retry. */
async function guardAgainstAgents(app: FastifyInstance, cluster: Cluster): Promise<void> {
  const { pods } = cluster;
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

function refuseRollouts({ socket }: FastifyRequest, { pods }: Cluster): void {
  if (pods.isInRollout(socket)) throw new HttpError(403, "Not for a Rollout's pod.");
}

function serveTunnels(app: FastifyInstance, admit: Admit): void {
  const dialled = new WeakMap<FastifyRequest, Socket>();

  // Before the upgrade, so that a refusal is an ordinary HTTP error.
  async function preHandler(request: FastifyRequest): Promise<void> {
    if (!request.ws) throw new HttpError(426, 'A tunnel is a WebSocket.');
    const { capability, mode } = parsed(tunnelParams, request.params);
    const pod = await (await admit(request, mode === VIEW_ONLY)).dial(capability);
    dialled.set(request, pod);
    if (request.socket.destroyed) pod.destroy();
    request.socket.once('close', () => pod.destroySoon());
  }

  app.get(TUNNEL_ROUTE, { websocket: true, preHandler }, (socket, request) => {
    const pod = dialled.get(request);
    if (!pod) return;
    // However the pod hangs up, the WebSocket closes cleanly. So any other end is an outage, which no agent can stage.
    const caller = createWebSocketStream(socket).on('error', () => pod.destroy());
    caller.pipe(pod).pipe(caller, { end: false });
    finished(pod, { writable: false }, () => caller.unpipe(pod).end().resume());
  });
}
