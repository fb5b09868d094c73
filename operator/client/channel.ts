// One running command, as ssh2 hands it over.
import type { Readable } from 'node:stream';
import type { ClientChannel } from 'ssh2';
import { HttpError } from '../api/http.ts';

/** Reads a stream to its end, and holds its first bytes. */
export function keep(stream: Readable, maxBytes: number): { readonly isCut: boolean; text(): string } {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    if (bytes < maxBytes) chunks.push(chunk);
    bytes += chunk.length;
  });
  return {
    get isCut() {
      return bytes > maxBytes;
    },
    text: () => Buffer.concat(chunks).toString('utf8', 0, maxBytes),
  };
}

export function kill(channel: ClientChannel): void {
  channel.signal('KILL');
  channel.resume().close();
}

/** A lost connection must not pass for an exit code. */
export function exitOf(channel: ClientChannel): Promise<number> {
  return new Promise((resolve, reject) =>
    channel.once('close', (code?: number | null, signal?: NodeJS.Signals) => {
      if (typeof code === 'number') resolve(code);
      else if (signal) resolve(128 + signalNumber(signal));
      else reject(new HttpError(409, 'The connection to the pod closed before the command ended.'));
    }),
  );
}

/** As the pod's Linux numbers those that ssh can name. This machine may number them differently. */
function signalNumber(signal: string): number {
  const names = 'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM'.split(' ');
  return names.indexOf(signal.replace(/^SIG/, '')) + 1;
}
