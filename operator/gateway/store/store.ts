import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import type { BlobOwner } from '../../api/gateway.ts';
import { HttpError } from '../../api/http.ts';
import { inMiB, MAX_BLOB_BYTES } from '../../api/limits.ts';
import type { Shelf, Stored } from './shelf.ts';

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

  /** The pieces from 0 on, for as long as there are any. */
  async *trace(owner: BlobOwner): AsyncGenerator<Buffer> {
    for (let piece = 0; ; piece++) {
      const stored = await this.shelf.read(keyOfFile(owner, `trace/${piece}`));
      if (!stored) return;
      yield* stored.content;
    }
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
