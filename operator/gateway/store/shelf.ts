import type { Readable } from 'node:stream';

export interface Stored {
  size: number;
  content: Readable;
}

/** Files by slash-separated keys, wherever they are kept. */
export interface Shelf {
  /** A file appears whole and durable, or not at all. If the content fails, so does this. */
  write(key: string, content: AsyncIterable<Buffer>): Promise<void>;
  /** Undefined only if the shelf is sure that it has no such file. */
  read(key: string): Promise<Stored | undefined>;
  list(folder: string): AsyncIterable<{ key: string; modifiedMs: number }>;
  remove(key: string): Promise<void>;
  /** For a shelf that can fill. */
  room?(): Promise<{ freeBytes: number; totalBytes: number }>;
}
