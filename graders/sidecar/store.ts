import type { Download } from '../../operator/api/archive.ts';
import { digestOf } from '../../operator/api/digest.ts';
import { artifactsOf, blobPath, TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { messageOf, send, sendJson, type Destination } from '../../operator/api/http.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import { persistently } from './patience.ts';

/** The artifact store, as far as one assignment's grant opens it. */
export interface Store {
  download: Download;
  /** Resolves with the digest once the content is safe, and keeps trying for this long. */
  upload(content: Buffer, forMs: number): Promise<string>;
}

export function storeFor(gateway: Destination, { rollout, task, storeGrant }: Assignment): Store {
  const { namespace } = rollout;
  const headers = { [TOKEN_HEADER]: storeGrant };
  return {
    download(digest) {
      const path = blobPath({ namespace, kind: 'tasks', id: task.name }, digest);
      return persistently(() => send(gateway, { path, headers }));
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
