import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import PQueue from 'p-queue';
import { messageOf } from '../../api/http.ts';
import { applyTask } from '../../tasks/apply.ts';
import type { LocalFile } from '../../tasks/files.ts';
import { readTaskFolders, type TaskFolder } from '../../tasks/folder.ts';
import { taskManifest } from '../../tasks/manifest.ts';
import type { Session } from '../session.ts';

const CONCURRENCY = 8;

export async function sync(session: Session, root: string): Promise<void> {
  const { kube, namespace } = session;
  const folders = await readTaskFolders(root);
  await session.requireServed();
  const uploads = new PQueue({ concurrency: CONCURRENCY });

  async function upload(task: string, { source }: LocalFile): Promise<string> {
    const hash = createHash('sha256');
    await pipeline(createReadStream(source), hash);
    const digest = `sha256:${hash.digest('hex')}`;
    const gateway = await session.gateway();
    const owner = { namespace, kind: 'tasks', id: task } as const;
    if (!(await gateway.has(owner, digest))) await gateway.upload(owner, digest, createReadStream(source));
    return digest;
  }

  // The files are stored before the Task that names them is applied.
  async function apply(folder: TaskFolder): Promise<string> {
    const manifest = await taskManifest(folder, namespace, (file) =>
      uploads.add(() => upload(folder.name, file)),
    );
    return applyTask(kube, manifest);
  }

  await new PQueue({ concurrency: CONCURRENCY }).addAll(
    folders.map((folder) => async () => {
      try {
        console.log(`task/${folder.name} ${await apply(folder)}`);
      } catch (error) {
        console.error(`rollyard: task/${folder.name}: ${messageOf(error)}`);
        process.exitCode = 1;
      }
    }),
  );
}
