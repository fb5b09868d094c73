// The HTTP API: a thin layer over the same Rollouts, rights and tools as every other way in.
import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform, serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import manifest from '../../../package.json' with { type: 'json' };
import { messageOf } from '../../api/errors.ts';
import { OPENAPI_PATH } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { keyOf } from '../../api/meta.ts';
import { answerTo, errorSchema } from '../../client/errors.ts';
import { inWords } from '../access.ts';
import type { Cluster } from '../cluster.ts';
import { Occupancy } from '../occupancy.ts';
import { authorize, inNamespace, named, parsed, type Need } from '../requests.ts';
import { serveActions } from './actions.ts';
import { Attachments } from './attachments.ts';
import { serveJudgeCheck } from './checks.ts';
import { NAMESPACE, type Api } from './context.ts';
import { serveEvents } from './events.ts';
import { serveFiles } from './files.ts';
import { serveLifecycle } from './lifecycle.ts';
import { serveLists } from './lists.ts';
import { serveMcp } from './mcp.ts';
import { serveResults } from './results.ts';
import { serveRights } from './rights.ts';
import { serveSubmissions } from './submissions.ts';
import { serveTerminal } from './terminal.ts';

const MAX_REQUESTS_PER_AGENT = 8;

const OPENAPI = {
  openapi: '3.1.0',
  info: { title: 'Rollyard', version: manifest.version },
  components: { securitySchemes: { token: { type: 'http' as const, scheme: 'bearer' } } },
  security: [{ token: [] }],
};

export async function serveApi(app: FastifyInstance, cluster: Cluster): Promise<void> {
  const api: Api = app
    .setValidatorCompiler(validatorCompiler)
    .setSerializerCompiler(serializerCompiler)
    .withTypeProvider();
  guard(api, cluster);
  api.setErrorHandler((error, request, reply) => {
    const { status, body } = answerTo(error);
    if (status >= 500) request.log.warn({ err: error, req: request }, 'A request failed');
    return reply.code(status).type('application/json').send(body);
  });
  await api.register(swagger, { openapi: OPENAPI, transform: jsonSchemaTransform });
  api.get(OPENAPI_PATH, { schema: { hide: true } }, () => api.swagger());

  const attachments = new Attachments(cluster);
  serveFiles(api, attachments);
  await api.register(async (scope: Api) => {
    takeJson(scope);
    serveLifecycle(scope, cluster, attachments);
    serveActions(scope, cluster, attachments);
    serveMcp(scope, cluster, attachments);
    serveLists(scope, cluster);
    serveEvents(scope, cluster);
    serveResults(scope, cluster);
    serveSubmissions(scope, cluster);
    serveRights(scope, cluster);
    serveJudgeCheck(scope, cluster.judge);
    serveTerminal(scope, cluster, attachments);
  });
}

function guard(api: Api, cluster: Cluster): void {
  const agents = new Occupancy(MAX_REQUESTS_PER_AGENT);
  api.addHook('onRoute', (route) => {
    if (!route.url.startsWith(NAMESPACE)) return;
    if (!route.config?.needs) throw new Error(`${route.url} does not say who may use it.`);
    const { response, ...schema } = route.schema ?? {};
    route.schema = {
      description: describe(route.config.needs),
      ...schema,
      response: { ...(response as object), default: errorSchema },
    };
  });
  api.addHook('onRequest', async (request, reply) => {
    reply.headers({ 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' });
    const { needs } = request.routeOptions.config;
    if (!needs) return;
    request.caller = await authorize(request, needs, cluster);
    if (request.caller === 'agent') agents.enter(keyOf(parsed(named, request.params)), reply);
    const { namespace } = parsed(inNamespace, request.params);
    if (!cluster.namespaces.includes(namespace))
      throw new HttpError(404, `Rollyard does not serve namespace "${namespace}".`);
  });
}

function describe(need: Need): string {
  return `Needs \`${inWords(need)}\`${need.orAgent ? ", or the Rollout's own token" : ''}.`;
}

/** Whatever its type, since `curl -d` calls a body a form. */
function takeJson(api: Api): void {
  api.removeAllContentTypeParsers();
  api.addContentTypeParser('*', { parseAs: 'string' }, async (_request: unknown, body: string) => {
    try {
      return body === '' ? {} : (JSON.parse(body) as unknown);
    } catch (error) {
      throw new HttpError(400, `The body is not JSON: ${messageOf(error)}`);
    }
  });
  api.addHook('preValidation', async (request) => void (request.body ??= {}));
}
