import type { Duplex } from 'node:stream';
import { KiB } from '../limits.ts';

const MAX_TEXT_BYTES = 4 * KiB;
const MAX_UNSENT_BYTES = 256 * KiB;
const SKIP_BYTES = 64 * KiB;

/** The other end of a connection, read field by field. What is not read stays in the stream, for a splice. */
export class Peer {
  readonly #stream: Duplex;

  constructor(stream: Duplex) {
    // A failure reaches the caller through its next read.
    this.#stream = stream.on('error', () => {});
  }

  send(bytes: number[]): void {
    // Otherwise a peer that answers without reading would make the queue grow for ever.
    if (this.#stream.writableLength > MAX_UNSENT_BYTES) this.#stream.destroy();
    else this.#stream.write(Uint8Array.from(bytes));
  }

  /** The caller bounds the length. */
  async read(length: number): Promise<Buffer> {
    const bytes = Buffer.alloc(length);
    for (let filled = 0; filled < length;) {
      const chunk = this.#stream.read() as Buffer | null;
      if (!chunk) {
        await this.#moreBytes();
        continue;
      }
      const used = chunk.copy(bytes, filled);
      if (used < chunk.length) this.#stream.unshift(chunk.subarray(used));
      filled += used;
    }
    return bytes;
  }

  async u8(): Promise<number> {
    return (await this.read(1)).readUInt8();
  }

  async u16(): Promise<number> {
    return (await this.read(2)).readUInt16BE();
  }

  async u32(): Promise<number> {
    return (await this.read(4)).readUInt32BE();
  }

  async text(length: number): Promise<string> {
    if (length > MAX_TEXT_BYTES) throw new Error(`Expected at most ${MAX_TEXT_BYTES} bytes, not ${length}.`);
    return (await this.read(length)).toString();
  }

  async skip(length: number): Promise<void> {
    for (let left = length; left > 0; left -= SKIP_BYTES) await this.read(Math.min(left, SKIP_BYTES));
  }

  #moreBytes(): Promise<void> {
    const stream = this.#stream;
    if (!stream.readable) throw new Error('The RFB connection closed.', { cause: stream.errored });
    return new Promise((resolve) => {
      const wake = (): void => {
        stream.off('readable', wake).off('end', wake).off('close', wake);
        resolve();
      };
      stream.on('readable', wake).on('end', wake).on('close', wake);
    });
  }
}
