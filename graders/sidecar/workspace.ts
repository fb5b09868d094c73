// The sidecar's end of the pipes to `env`'s init process, env-images/init/init.sh.
// The sidecar has no view of /workspace, so no link in it can lead to the sidecar's own files.
import type { Readable } from 'node:stream';
import { MOUNTS } from '../../operator/api/sidecar.ts';
import { readSnapshot, SubmissionRejected, type Snapshot } from '../../operator/api/submission.ts';
import type { Collects, List } from '../grader.ts';
import { connectInit, openPipe } from './pipes.ts';

export class EnvironmentGone extends Error {}

export interface Workspace {
  /** Unpacks a tar stream in /workspace, as the agent's user. Resolves with whether that worked. */
  stage(archive: Readable): Promise<boolean>;
  /** Throws if the container is gone. Otherwise it has every process of the agent's killed, after a pause. */
  stop(afterMs: number): void;
  /** Kills them at once, and then reads the submission. */
  handOver(collects: Collects): Promise<Snapshot>;
}

export async function connectWorkspace(): Promise<Workspace> {
  const init = await connectInit(MOUNTS.env, EnvironmentGone);
  const { ask, reply } = init;
  const staging = await openPipe(MOUNTS.env, 'staging', 'write');
  const snapshot = await openPipe(MOUNTS.env, 'snapshot', 'read');
  const working = await openPipe(MOUNTS.env, 'working', 'write');

  const tarSucceeded = async (): Promise<boolean> => (await reply()) === '0';

  const list: List = async (paths, extensions) => {
    const names = extensions.flatMap((extension) => ['-o', '-iname', `*${extension}`]);
    ask('list', ...paths.map((path) => (path === '.' ? path : `./${path}`)), '(', '-false', ...names, ')');
    // The last entry is empty, or was cut short.
    const entries = Buffer.from(await reply(), 'base64')
      .toString()
      .split('\0')
      .slice(0, -1);
    return entries.map((entry) => ({
      path: entry.slice(entry.indexOf('/') + 1),
      modifiedMs: Number.parseFloat(entry) * 1000,
    }));
  };

  return {
    stage(archive) {
      return new Promise((resolve, reject) => {
        archive.on('error', reject).pipe(staging);
        tarSucceeded().then(resolve, reject);
      });
    },

    stop(afterMs) {
      if (!init.connected) throw new EnvironmentGone('The container is gone.');
      setTimeout(() => working.destroy(), afterMs);
    },

    async handOver(collects) {
      working.destroy();
      ask('hand_over', ...(typeof collects === 'function' ? await collects(list) : collects));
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
