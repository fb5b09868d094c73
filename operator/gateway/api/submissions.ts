import type { FastifyReply } from 'fastify';
import * as z from 'zod';
import { messageOf } from '../../api/errors.ts';
import { digest, objectName } from '../../api/fields.ts';
import { artifactsOf } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { MAX_PATH_LENGTH } from '../../api/limits.ts';
import { readSnapshot } from '../../api/submission.ts';
import type { Cluster } from '../cluster.ts';
import { Occupancy } from '../occupancy.ts';
import { inNamespace } from '../requests.ts';
import { NAMESPACE, streamed, type Api } from './context.ts';

const SUBMISSION = `${NAMESPACE}/rollouts/:uid/submissions/:digest`;
/** Each holds a whole submission in memory. */
const MAX_READERS = 16;

export function serveSubmissions(api: Api, { store }: Cluster): void {
  const config = { needs: { verb: 'get', resource: 'rollouts', subresource: 'blobs' } } as const;
  const params = inNamespace.extend({ uid: objectName, digest });

  const readers = new Occupancy(MAX_READERS);

  /** As its grader read it: regular files only. */
  async function filesIn(
    submission: z.infer<typeof params>,
    reply: FastifyReply,
  ): Promise<ReadonlyMap<string, Buffer>> {
    readers.enter('', reply);
    const { content } = await store.get(artifactsOf(submission), submission.digest);
    try {
      return (await readSnapshot(content)).files;
    } catch (error) {
      throw content.errored ?? new HttpError(422, `This is not a submission: ${messageOf(error)}`);
    } finally {
      content.destroy();
    }
  }

  api.get(
    SUBMISSION,
    {
      config,
      schema: {
        operationId: 'listSubmittedFiles',
        summary: "List a submission's files",
        params,
        response: { 200: z.object({ items: z.array(z.object({ path: z.string(), size: z.int() })) }) },
      },
    },
    async (request, reply) => ({
      items: [...(await filesIn(request.params, reply))].map(([path, { length }]) => ({
        path,
        size: length,
      })),
    }),
  );

  api.get(
    `${SUBMISSION}/content`,
    {
      config,
      schema: {
        operationId: 'readSubmittedFile',
        summary: 'Download one of them',
        params,
        querystring: z.object({ path: z.string().max(MAX_PATH_LENGTH) }),
        response: streamed('application/octet-stream'),
      },
    },
    async (request, reply) => {
      const { path } = request.query;
      const content = (await filesIn(request.params, reply)).get(path);
      if (!content) throw new HttpError(404, `The submission has no file ${JSON.stringify(path)}.`);
      return reply.type('application/octet-stream').header('content-disposition', 'attachment').send(content);
    },
  );
}
