import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { TRACE_NAME, type BlobOwner } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { inMiB, KiB, MAX_BLOB_BYTES } from '../../api/limits.ts';
import type { Shelf, Stored } from './shelf.ts';

const SMALL_BYTES = 128 * KiB;
const MAX_PIECES_AHEAD = 16;

export function folderOf(namespace: string): string {
  return `v1/${namespace}`;
}

export function keyOfFile({ namespace, kind, id }: BlobOwner, name: string): string {
  return `${folderOf(namespace)}/${kind}/${id}/${name.replace(':', '-')}`;
}

/** Content-addressed blobs, filed under their owner so that a digest alone opens nothing. */
export class Store {
  readonly shelf: Shelf;

  constructor(shelf: Shelf) {
    this.shelf = shelf;
  }

  put(owner: BlobOwner, digest: string, content: Readable): Promise<void> {
    return this.shelf.write(keyOfFile(owner, digest), checked(content, digest));
  }

  async get(owner: BlobOwner, digest: string): Promise<Stored> {
    const stored = await this.shelf.read(keyOfFile(owner, digest));
    if (!stored) throw new HttpError(404, `The store has no ${digest}.`);
    return stored;
  }

  addToTrace(owner: BlobOwner, piece: number, content: Readable): Promise<void> {
    return this.shelf.write(keyOfFile(owner, `trace/${piece}`), checked(content));
  }

  /** The pieces from 0 on, for as long as there are any. Most Rollouts have none, and a long episode has hundreds. */
  async *trace(owner: BlobOwner): AsyncGenerator<Buffer> {
    for (let first = 0, count = 1; ; first += count, count = Math.min(2 * count, MAX_PIECES_AHEAD)) {
      const names = Array.from({ length: count }, (_, index) => `trace/${first + index}`);
      const pieces = await Promise.all(names.map((name) => this.#readIfSmall(owner, name)));
      for (const [index, piece] of pieces.entries()) {
        if (!piece) return;
        yield* piece === 'large' ? (await this.get(owner, `trace/${first + index}`)).content : [piece];
      }
    }
  }

  /** A small blob, or the empty trace of a Rollout that no model ran. Anything else must be asked for by itself. */
  async getIfSmall(owner: BlobOwner, name: string): Promise<Buffer | undefined> {
    const isTrace = name === TRACE_NAME;
    const found = await this.#readIfSmall(owner, isTrace ? 'trace/0' : name);
    if (isTrace) return found ? undefined : Buffer.alloc(0);
    return found === 'large' ? undefined : found;
  }

  /** Leaves nothing open, which a slow reader could then hold on to. */
  async #readIfSmall(owner: BlobOwner, name: string): Promise<Buffer | 'large' | undefined> {
    const stored = await this.shelf.read(keyOfFile(owner, name));
    if (!stored) return undefined;
    if (stored.size <= SMALL_BYTES) return buffer(stored.content);
    stored.content.destroy();
    return 'large';
  }
}

async function* checked(content: Readable, digest?: string): AsyncGenerator<Buffer> {
  const hash = createHash('sha256');
  let size = 0;
  // Destroying a request would take the connection with it, and the refusal would never arrive.
  for await (const chunk of content.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BLOB_BYTES) throw new HttpError(413, `A file may take at most ${inMiB(MAX_BLOB_BYTES)}.`);
    hash.update(chunk);
    yield chunk;
  }
  const actual = `sha256:${hash.digest('hex')}`;
  if (digest && actual !== digest)
    throw new HttpError(400, `The content's digest is ${actual}, not ${digest}.`);
}
