import fastify from 'fastify';
import { OPENAPI_PATH } from '../../../operator/api/gateway.ts';
import { serveApi } from '../../../operator/gateway/api/index.ts';
import type { Cluster } from '../../../operator/gateway/cluster.ts';
import { code, page, propertiesOf, shownDefault, table, typeOf, type Schema } from './markdown.ts';

type Content = Record<string, { schema: Schema }>;

interface Operation {
  summary: string;
  description?: string;
  parameters?: { in: string; name: string; required?: boolean; description?: string; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { content?: Content }>;
}

const NAMESPACE = '/v1/namespaces/{namespace}';

const INTRO = `[RL](../rl.md#over-http) says how to get in, and what the errors mean. Paths that do not start with \`/v1\` are below
${code(NAMESPACE)}. The gateway serves the whole schema at ${code(OPENAPI_PATH)}, and
[the CRD reference](crds.md) has the fields that are not spelled out here.`;

/** The routes' schemas do not depend on a cluster. */
async function openApiPaths(): Promise<Record<string, Record<string, Operation>>> {
  await using app = fastify();
  await serveApi(app, { rollouts: { onChange() {} } } as unknown as Cluster);
  return (await app.inject(OPENAPI_PATH)).json<{ paths: Record<string, Record<string, Operation>> }>().paths;
}

function inputsOf({ parameters = [], requestBody }: Operation): string {
  const body = requestBody?.content['application/json']?.schema;
  const fields = Object.entries(propertiesOf(body)).map(([name, schema]) => ({
    in: 'body',
    name,
    required: body?.required?.includes(name),
    description: schema.description,
    schema,
  }));
  const rows = [...parameters, ...fields]
    .filter((input) => input.in !== 'path')
    .map(({ name, in: place, schema, required, description = '' }) => [
      code(name),
      place,
      typeOf(schema),
      required && schema.default === undefined ? 'required' : shownDefault(schema.default),
      description,
    ]);
  return table(['Input', 'In', 'Type', 'Default', 'Meaning'], rows);
}

function shapeOf(schema: Schema): string {
  if (schema.type === 'array') return `a list of ${shapeOf(schema.items as Schema)}`;
  const names = Object.keys(propertiesOf(schema));
  return names.length > 0 ? code(`{${names.join(', ')}}`) : 'JSON';
}

function answersOf({ responses }: Operation): string {
  const answers = Object.entries(responses)
    .filter(([status]) => status !== 'default')
    .map(([status, { content = {} }]) => {
      const [type, body] = Object.entries(content)[0] ?? [];
      if (!type || !body) return status;
      return `${status} with ${type === 'application/json' ? shapeOf(body.schema) : code(type)}`;
    });
  return `Answers ${answers.join(', or ')}.`;
}

export async function httpReference(): Promise<string> {
  const sections = Object.entries(await openApiPaths()).flatMap(([path, operations]) =>
    Object.entries(operations).flatMap(([method, operation]) => [
      `## ${method.toUpperCase()} ${path.replace(NAMESPACE, '')}`,
      `${operation.summary}. ${operation.description ?? ''}`.trim(),
      inputsOf(operation),
      answersOf(operation),
    ]),
  );
  return page('HTTP API reference', 'operator/gateway/api', [INTRO, ...sections]);
}
