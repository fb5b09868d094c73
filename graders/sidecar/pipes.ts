// The sidecar's end of the named pipes to another container's process 1, env-images/init/requests.sh.
import { constants, open } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { promisify } from 'node:util';
import split from 'split2';
import { MiB } from '../../operator/api/limits.ts';
import { eventually } from './patience.ts';

const MAX_REPLY_LENGTH = 6 * MiB;

export interface Init {
  readonly connected: boolean;
  /** Calls one of its functions. No word may be empty. */
  ask: (...words: string[]) => void;
  /** Its next line. */
  reply: () => Promise<string>;
}

/** Each side waits for the other, so both must open their pipes in the same order. */
export async function openPipe(folder: string, name: string, mode: 'read' | 'write'): Promise<Socket> {
  const access = mode === 'read' ? constants.O_RDONLY : constants.O_WRONLY;
  // Opening fails until init has made the pipe and, for writing, until it reads.
  const fd = await eventually(() => promisify(open)(join(folder, name), access | constants.O_NONBLOCK), 10);
  // A broken pipe also ends `replies`, which is where it is noticed.
  return new Socket({ fd, readable: mode === 'read', writable: mode === 'write' }).on('error', () => {});
}

/** `Gone` is what a reply rejects with once the container has ended. */
export async function connectInit(folder: string, Gone: new (message: string) => Error): Promise<Init> {
  const requests = await openPipe(folder, 'requests', 'write');
  const replies = await openPipe(folder, 'replies', 'read');
  const lines: AsyncIterator<string> = pipeline(replies, split({ maxLength: MAX_REPLY_LENGTH }), () => {})[
    Symbol.asyncIterator
  ]();
  return {
    get connected() {
      return replies.readable;
    },
    ask: (...words) => void requests.write(`${words.join('\0')}\0\0`),
    async reply() {
      const line = await lines.next();
      if (line.done) throw new Gone('The container is gone.');
      return line.value;
    },
  };
}
