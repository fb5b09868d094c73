import { Readable } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { digest, objectName } from '../../api/fields.ts';
import {
  artifactsOf,
  MAX_FILES_IN_BATCH,
  OWNER_KINDS,
  TRACE_NAME,
  type BlobOwner,
} from '../../api/gateway.ts';
import type { Access } from '../access.ts';
import { parsed, tokenOf } from '../requests.ts';
import type { Store } from './store.ts';

const OWNER_ROUTE = '/v1/namespaces/:namespace/:kind/:id';

// These become file names, so nothing else may get through.
const ownerParams = z.object({ namespace: objectName, kind: z.enum(OWNER_KINDS), id: objectName });
const blobParams = z.object({ digest });
const pieceParams = z.object({ piece: z.coerce.number().int().min(0) });
const batchParams = z.object({ namespace: objectName });
const batchQuery = z.object({
  files: z
    .string()
    .transform((list) => list.split(',').map((file) => file.split('/')))
    .pipe(z.array(z.tuple([objectName, digest.or(z.literal(TRACE_NAME))])).max(MAX_FILES_IN_BATCH)),
});

export function serveStore(app: FastifyInstance, access: Access, store: Store): void {
  async function ownerIn(request: FastifyRequest, verb: 'get' | 'create'): Promise<BlobOwner> {
    const owner = parsed(ownerParams, request.params);
    await access.requireBlobs(tokenOf(request), owner, verb);
    return owner;
  }

  app.put(`${OWNER_ROUTE}/blobs/:digest`, async (request) => {
    const blob = parsed(blobParams, request.params);
    await store.put(await ownerIn(request, 'create'), blob.digest, request.raw);
    return blob;
  });

  app.get(`${OWNER_ROUTE}/blobs/:digest`, async (request, reply) => {
    const { size, content } = await store.get(
      await ownerIn(request, 'get'),
      parsed(blobParams, request.params).digest,
    );
    return reply.type('application/octet-stream').header('content-length', size).send(content);
  });

  // Through the API server's proxy, a request costs far more than a small file does.
  app.get('/v1/namespaces/:namespace/blobs', async (request) => {
    const { namespace } = parsed(batchParams, request.params);
    const files = parsed(batchQuery, request.query).files.map(([uid, name]) => ({
      owner: artifactsOf({ namespace, uid }),
      name,
    }));
    for (const { owner } of files) await access.requireBlobs(tokenOf(request), owner, 'get');
    return Promise.all(
      files.map(async ({ owner, name }) => (await store.getIfSmall(owner, name))?.toString('base64') ?? null),
    );
  });

  app.put(`${OWNER_ROUTE}/trace/:piece`, async (request) => {
    const { piece } = parsed(pieceParams, request.params);
    await store.addToTrace(await ownerIn(request, 'create'), piece, request.raw);
    return { piece };
  });

  app.get(`${OWNER_ROUTE}/trace`, async (request, reply) =>
    reply.type('application/jsonl').send(Readable.from(store.trace(await ownerIn(request, 'get')))),
  );
}
