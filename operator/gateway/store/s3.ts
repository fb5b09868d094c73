import { Readable } from 'node:stream';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  NoSuchKey,
  paginateListObjectsV2,
  S3Client,
  type S3ClientConfig,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { messageOf } from '../../api/errors.ts';
import { HttpError } from '../../api/http.ts';
import type { StoreSettings } from './settings.ts';
import type { Shelf } from './shelf.ts';

const CLIENT: S3ClientConfig = {
  // Content is checked against its digest, and many compatible servers refuse the newer checksums.
  requestChecksumCalculation: 'WHEN_REQUIRED',
  responseChecksumValidation: 'WHEN_REQUIRED',
  requestHandler: {
    connectionTimeout: 5_000,
    // It also runs while a download waits for its reader.
    socketTimeout: 60_000,
    httpAgent: { maxSockets: 512 },
    httpsAgent: { maxSockets: 512 },
  },
};

/** A bucket that any number of gateways share. Credentials come from the SDK's usual places. */
export function openBucket({ bucket: Bucket, prefix, endpoint, region }: StoreSettings['s3']): Shelf {
  const client = new S3Client({ ...CLIENT, region, ...(endpoint && { endpoint, forcePathStyle: true }) });
  const at = (key: string): { Bucket: string; Key: string } => ({ Bucket, Key: prefix + key });
  const unavailable = (error: unknown): never => {
    throw error instanceof HttpError ? error : new HttpError(503, `Bucket "${Bucket}": ${messageOf(error)}`);
  };

  return {
    async write(key, content) {
      await new Upload({ client, queueSize: 2, params: { ...at(key), Body: Readable.from(content) } })
        .done()
        .catch(unavailable);
    },

    async read(key) {
      try {
        const { ContentLength: size = 0, Body } = await client.send(new GetObjectCommand(at(key)));
        return { size, content: Body as Readable };
      } catch (error) {
        // A missing bucket is a 404 too, and must not pass for lost results.
        return error instanceof NoSuchKey ? undefined : unavailable(error);
      }
    },

    async *list(folder) {
      for await (const { Contents = [] } of paginateListObjectsV2(
        { client },
        { Bucket, Prefix: `${prefix}${folder}/` },
      ))
        for (const { Key = '', LastModified = new Date() } of Contents)
          yield { key: Key.slice(prefix.length), modifiedMs: LastModified.getTime() };
    },

    async remove(key) {
      await client.send(new DeleteObjectCommand(at(key)));
    },
  };
}
