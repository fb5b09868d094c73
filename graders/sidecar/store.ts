import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Download } from '../../operator/api/archive.ts';
import { digestOf } from '../../operator/api/digest.ts';
import { messageOf } from '../../operator/api/errors.ts';
import { artifactsOf, blobPath, filesOf, TOKEN_HEADER, type BlobOwner } from '../../operator/api/gateway.ts';
import { send, sendJson, type Destination } from '../../operator/api/http.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Regrade } from '../../operator/api/rollout.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import { readSnapshot, type Files } from '../../operator/api/submission.ts';
import { persistently } from './patience.ts';

/** The artifact store, as far as one assignment's grant opens it. */
export interface Store {
  download: Download;
  submissionOf(earlier: Regrade): Promise<Files>;
  /** Resolves with the digest once the content is safe, and keeps trying for this long. */
  upload(content: Buffer, forMs: number): Promise<string>;
}

export function storeFor(gateway: Destination, { rollout, task, grant }: Assignment): Store {
  const { namespace } = rollout;
  const headers = { [TOKEN_HEADER]: grant };
  const get = (owner: BlobOwner, digest: string): ReturnType<Download> =>
    persistently(() => send(gateway, { path: blobPath(owner, digest), headers }));
  return {
    download: (digest) => get(filesOf({ namespace, name: task.name }), digest),

    async submissionOf({ name, uid, submission }) {
      try {
        const archive = await buffer(await get(artifactsOf({ namespace, uid }), submission));
        return (await readSnapshot(Readable.from(archive))).files;
      } catch (error) {
        throw new Fault(
          'SubmissionNotFound',
          `The submission of "${name}" cannot be had: ${messageOf(error)}`,
        );
      }
    },

    async upload(body, forMs) {
      const digest = digestOf(body);
      const path = blobPath(artifactsOf(rollout), digest);
      try {
        await persistently(() => sendJson(gateway, { method: 'PUT', path, headers, body }), forMs);
        return digest;
      } catch (error) {
        throw new Fault(
          'StoreUnavailable',
          `The artifact store did not take the results: ${messageOf(error)}`,
        );
      }
    },
  };
}
