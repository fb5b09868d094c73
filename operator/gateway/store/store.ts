import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { BlobOwner } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { inMiB, KiB, MAX_BLOB_BYTES } from '../../api/limits.ts';
import type { Shelf, Stored } from './shelf.ts';

const READ_AHEAD = { pieces: 16, bytesEach: 128 * KiB };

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
    for (let first = 0, count = 1; ; first += count, count = Math.min(2 * count, READ_AHEAD.pieces)) {
      const names = Array.from({ length: count }, (_, index) => `trace/${first + index}`);
      for (const piece of await Promise.all(names.map((name) => this.#readAhead(owner, name)))) {
        if (!piece) return;
        yield* piece;
      }
    }
  }

  /** Nothing is left open for a slow reader, so a large file is opened again when its turn comes. */
  async #readAhead(owner: BlobOwner, name: string): Promise<Buffer[] | AsyncIterable<Buffer> | undefined> {
    const stored = await this.shelf.read(keyOfFile(owner, name));
    if (!stored) return undefined;
    if (stored.size <= READ_AHEAD.bytesEach) return [await buffer(stored.content)];
    stored.content.destroy();
    return this.#contentOf(owner, name);
  }

  async *#contentOf(owner: BlobOwner, name: string): AsyncGenerator<Buffer> {
    yield* (await this.get(owner, name)).content;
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
