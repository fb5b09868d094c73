// The sidecar's end of the pipes to `env`'s init process, env-images/init/init.sh.
// The sidecar has no view of /workspace, so no link in it can lead to the sidecar's own files.
import { constants, open } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { eventually } from './patience.ts';
import { readSnapshot, SubmissionRejected, type Snapshot } from './snapshot.ts';

export class EnvironmentGone extends Error {}

export interface Workspace {
  /** Unpacks a tar stream in /workspace, as the agent's user. Resolves with whether that worked. */
  stage(archive: Readable): Promise<boolean>;
  /** Kills every process of the agent's, then reads these paths. */
  handOver(paths: readonly string[]): Promise<Snapshot>;
}

async function openPipe(path: string, mode: 'read' | 'write'): Promise<Socket> {
  const access = mode === 'read' ? constants.O_RDONLY : constants.O_WRONLY;
  // Opening fails until init has made the pipe and, for writing, until it reads.
  const fd = await eventually(() => promisify(open)(path, access | constants.O_NONBLOCK), 10);
  // A broken pipe also ends `replies`, which is where it is noticed.
  return new Socket({ fd, readable: mode === 'read', writable: mode === 'write' }).on('error', () => {});
}

export async function connectWorkspace(folder: string): Promise<Workspace> {
  // In init's order: each side waits for the other.
  const staging = await openPipe(join(folder, 'staging'), 'write');
  const snapshot = await openPipe(join(folder, 'snapshot'), 'read');
  const replies = await openPipe(join(folder, 'replies'), 'read');
  const working = await openPipe(join(folder, 'working'), 'write');
  const requests = await openPipe(join(folder, 'requests'), 'write');
  const lines = createInterface({ input: replies })[Symbol.asyncIterator]();

  async function tarSucceeded(): Promise<boolean> {
    const line = await lines.next();
    if (line.done) throw new EnvironmentGone('The env container is gone.');
    return line.value === '0';
  }

  return {
    stage(archive) {
      return new Promise((resolve, reject) => {
        archive.on('error', reject).pipe(staging);
        tarSucceeded().then(resolve, reject);
      });
    },

    async handOver(paths) {
      working.destroy();
      requests.write(`${paths.join(' ')}\n`);
      const taken = await readSnapshot(snapshot).catch((error: unknown) => {
        if (error instanceof SubmissionRejected) throw error;
        // The archive broke off. The reply, or its absence, says why.
        return undefined;
      });
      if ((await tarSucceeded()) && taken) return taken;
      throw new SubmissionRejected('The workspace could not be read.');
    },
  };
}
