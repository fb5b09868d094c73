// Reading and writing a Ready Rollout's files.
import type { FastifySchemaCompiler } from 'fastify';
import { validatorCompiler } from 'fastify-type-provider-zod';
import * as z from 'zod';
import { filePath } from '../../tools/ssh/files.ts';
import { hangUpOf, named, TO_ACT } from '../requests.ts';
import type { Attachments } from './attachments.ts';
import { bytes, ROLLOUT, streamed, type Api } from './context.ts';

const config = { needs: TO_ACT };

/** The body is described, and left for the handler. */
const allButBody: FastifySchemaCompiler<unknown> = (part) =>
  part.httpPart === 'body' ? () => true : validatorCompiler({ ...part, schema: part.schema as z.ZodType });

/** Their bodies are streamed, and not parsed. */
export function serveFiles(api: Api, attachments: Attachments): void {
  const where = { params: named, querystring: z.object({ path: filePath }) };

  api.get(
    `${ROLLOUT}/files`,
    {
      config,
      exposeHeadRoute: false,
      schema: {
        operationId: 'readFile',
        summary: 'Read a file',
        ...where,
        response: streamed('application/octet-stream'),
      },
    },
    async ({ params, query }, reply) => {
      const content = await (await attachments.to(params)).endpoints.files.read(query.path, hangUpOf(reply));
      return reply.type('application/octet-stream').header('content-disposition', 'attachment').send(content);
    },
  );

  api.put(
    `${ROLLOUT}/files`,
    {
      config,
      validatorCompiler: allButBody,
      schema: {
        operationId: 'writeFile',
        summary: 'Write a file',
        ...where,
        consumes: ['application/octet-stream'],
        body: bytes,
        response: { 204: z.null() },
      },
    },
    async ({ params, query, raw }, reply) => {
      await (await attachments.to(params)).endpoints.files.write(query.path, raw);
      return reply.code(204).send(null);
    },
  );
}
