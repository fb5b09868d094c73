import websocket from '@fastify/websocket';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, type FastifyRequest } from 'fastify';
import { HEALTH_PATH, OPENAPI_PATH } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';
import { inMiB, MiB } from '../api/limits.ts';
import { answerTo } from '../client/errors.ts';
import { serveApi } from './api/index.ts';
import { serveCdp } from './cdp.ts';
import type { Cluster } from './cluster.ts';
import { serveDashboard } from './dashboard.ts';
import { guardAgainstAgents, refuseRollouts } from './guard.ts';
import { serveJudge } from './judge/routes.ts';
import { metrics } from './metrics.ts';
import { admitter } from './requests.ts';
import { serveStore } from './store/routes.ts';
import { serveTunnels } from './tunnels.ts';

const MAX_JSON_BYTES = 4 * MiB;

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
  await guardAgainstAgents(app, cluster.pods);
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
    scope.addHook('onRequest', async (request) => refuseRollouts(request, cluster.pods));
    const admit = admitter(cluster.access, cluster.pods);
    serveTunnels(scope, admit);
    serveCdp(scope, admit);
    serveDashboard(scope);
    await scope.register((inner) => serveApi(inner, cluster));
  });
  return app;
}
