import type { Socket } from 'node:net';
import websocket from '@fastify/websocket';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type FastifyRequest } from 'fastify';
import { createWebSocketStream } from 'ws';
import { z } from 'zod';
import { capabilitySchema } from '../api/environment.ts';
import { digest, objectName } from '../api/fields.ts';
import { HEALTH_PATH, TOKEN_HEADER } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';
import { MiB } from '../api/limits.ts';
import { claimedIssuer } from '../api/signing.ts';
import { splice } from '../api/streams.ts';
import { isTokenOf, type Access } from './access.ts';
import { Crowds } from './crowds.ts';
import type { Pods } from './pods.ts';
import type { VolumeStore } from './volume-store.ts';

const MAX_CONNECTIONS_PER_POD = 16;
const UPGRADE_GRACE_MS = 30_000;

const BLOB_ROUTE = '/v1/namespaces/:namespace/:kind/:id/blobs/:digest';
const TUNNEL_ROUTE = '/v1/namespaces/:namespace/rollouts/:name/tunnels/:capability';

// These become file names, so nothing else may get through.
const blobParams = z.object({
  namespace: objectName,
  kind: z.enum(['tasks', 'rollouts']),
  id: objectName,
  digest,
});
const tunnelParams = z.object({ namespace: objectName, name: objectName, capability: capabilitySchema });

export interface Backends {
  access: Access;
  store: VolumeStore;
  pods: Pods;
}

function paramsOf<T>(schema: z.ZodType<T>, request: FastifyRequest): T {
  const parsed = schema.safeParse(request.params);
  if (!parsed.success) throw new HttpError(400, z.prettifyError(parsed.error));
  return parsed.data;
}

function tokenOf(request: FastifyRequest): string {
  return String(request.headers[TOKEN_HEADER] ?? '');
}

export async function httpServer(backends: Backends, log: FastifyBaseLogger): Promise<FastifyInstance> {
  const app = Fastify({ loggerInstance: log.child({}, { level: 'warn' }), forceCloseConnections: true });
  await app.register(websocket, { options: { maxPayload: 4 * MiB } });
  // Bodies are streamed to the store, after their sender has been checked.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));

  guardAgainstAgents(app, backends);
  app.get(HEALTH_PATH, () => ({ ok: true }));
  serveBlobs(app, backends);
  serveTunnels(app, backends);
  return app;
}

/** Agents can reach this port, and an outage of the gateway would earn them a retry. */
function guardAgainstAgents(app: FastifyInstance, { pods }: Backends): void {
  const crowds = new Crowds(MAX_CONNECTIONS_PER_POD);
  app.server.on('connection', (socket: Socket) => {
    if (pods.isInRollout(socket)) crowds.admit(socket, socket.remoteAddress ?? '');
  });
  // Node leaves an upgraded socket to its handler, and a malformed request has none. A WebSocket lifts this.
  app.server.on('upgrade', (_request, socket: Socket) => {
    socket.on('error', () => {}).setTimeout(UPGRADE_GRACE_MS, () => socket.destroy());
  });

  // A sidecar needs neither a tunnel nor a review by the API server, which are the two slow things here.
  app.addHook('onRequest', async (request) => {
    const isSlow = request.ws || claimedIssuer(tokenOf(request)) === 'other';
    if (isSlow && pods.isInRollout(request.socket)) throw new HttpError(403, "Not for a Rollout's pod.");
  });
  // Closing drops whatever else a refused caller has sent ahead.
  app.addHook('onError', async (_request, reply) => void reply.header('connection', 'close'));
}

function serveBlobs(app: FastifyInstance, { access, store }: Backends): void {
  app.put(BLOB_ROUTE, async (request) => {
    const { digest, ...owner } = paramsOf(blobParams, request);
    await access.requireBlobs(tokenOf(request), owner, 'create');
    await store.put(owner, digest, request.raw);
    return { digest };
  });

  app.get(BLOB_ROUTE, async (request, reply) => {
    const { digest, ...owner } = paramsOf(blobParams, request);
    await access.requireBlobs(tokenOf(request), owner, 'get');
    const { size, content } = await store.get(owner, digest);
    return reply.type('application/octet-stream').header('content-length', size).send(content);
  });
}

function serveTunnels(app: FastifyInstance, { access, pods }: Backends): void {
  const dialled = new WeakMap<FastifyRequest, Socket>();

  // Before the upgrade, so that a refusal is an ordinary HTTP error.
  async function preHandler(request: FastifyRequest): Promise<void> {
    if (!request.ws) throw new HttpError(426, 'A tunnel is a WebSocket.');
    const { capability, ...name } = paramsOf(tunnelParams, request);
    const token = tokenOf(request);
    const rollout = await pods.find(name);
    if (!rollout || !isTokenOf(rollout, token)) {
      await access.require(token, {
        namespace: name.namespace,
        verb: 'create',
        resource: 'rollouts',
        subresource: 'tunnels',
      });
    }
    if (!rollout)
      throw new HttpError(404, `There is no Rollout "${name.name}" in namespace "${name.namespace}".`);

    const pod = await pods.dial(rollout, capability);
    dialled.set(request, pod);
    if (request.socket.destroyed) pod.destroy();
    request.socket.once('close', () => pod.destroySoon());
  }

  app.get(TUNNEL_ROUTE, { websocket: true, preHandler }, (socket, request) => {
    const pod = dialled.get(request);
    if (pod) splice(createWebSocketStream(socket), pod);
  });
}
