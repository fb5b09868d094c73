import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import split from 'split2';
import { hasStatus, HttpError, send } from '../api/http.ts';
import type { KubeObject, Resource } from '../api/meta.ts';
import { collectionPath, type Kube, type Selection } from './client.ts';

const WATCH_SECONDS = 75;
/** The API server ends a watch before this, so a longer silence means that the connection is dead. */
const SILENCE_MS = 90_000;
const MAX_BACKOFF_MS = 5_000;

type Change<T> =
  | { type: 'LISTED'; objects: T[]; resourceVersion: string }
  | { type: 'ADDED' | 'MODIFIED' | 'DELETED'; object: T };

type WatchEvent<T> =
  | { type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK'; object: T }
  | { type: 'ERROR'; object: { code: number; message: string } };

export interface WatchOptions {
  signal?: AbortSignal;
  /** Skips the first list, for a caller that already holds the objects as of this version. */
  resourceVersion?: string;
  /** Hears of each failure before the next try, and may throw to give up. */
  onError(error: unknown): unknown;
}

/** For a service, which never gives up on a watch. */
export function loggingFailures(log: Logger): WatchOptions {
  return { onError: (err) => log.warn({ err }, 'A watch failed, and will resume') };
}

/** Every change to a selection, through dropped connections and expired versions, until aborted. */
export async function* watch<T extends KubeObject>(
  kube: Kube,
  resource: Resource<T>,
  selection: Selection,
  options: WatchOptions,
  trimListed?: (object: T) => T,
): AsyncGenerator<Change<T>> {
  const { signal } = options;
  let { resourceVersion } = options;
  let failures = 0;
  while (!signal?.aborted) {
    try {
      if (resourceVersion === undefined) {
        const list = await kube.list(resource, selection, trimListed);
        resourceVersion = list.resourceVersion;
        yield { type: 'LISTED', objects: list.items, resourceVersion };
      }
      const query = { watch: 'true', allowWatchBookmarks: 'true', timeoutSeconds: `${WATCH_SECONDS}` };
      const path = collectionPath(resource, selection, { ...query, resourceVersion });
      for await (const event of events<T>(kube, path, signal)) {
        if (event.type === 'ERROR') throw new HttpError(event.object.code, event.object.message);
        failures = 0;
        resourceVersion = event.object.metadata.resourceVersion;
        if (event.type !== 'BOOKMARK') yield { type: event.type, object: event.object };
      }
    } catch (error) {
      if (signal?.aborted) return;
      // 410: the version is too old. 504: it is too new, as after a restore of etcd.
      if (hasStatus(error, 410, 504)) resourceVersion = undefined;
      else await options.onError(error);
      await sleep(Math.min(MAX_BACKOFF_MS, 50 * 2 ** failures++));
    }
  }
}

async function* events<T>(kube: Kube, path: string, signal?: AbortSignal): AsyncGenerator<WatchEvent<T>> {
  const response = await kube.authenticated((destination) =>
    send(destination, { path, signal, timeoutMs: SILENCE_MS }),
  );
  const lines = split(JSON.parse);
  try {
    yield* response.on('error', (error) => lines.destroy(error)).pipe(lines);
  } finally {
    response.destroy();
  }
}
