import { createHash } from 'node:crypto';
import { pipeline } from 'node:stream/promises';
import PQueue from 'p-queue';
import { filesOf } from '../api/gateway.ts';
import { storedDigestsOf, TASKS, type Task } from '../api/task.ts';
import { streamOf, type LocalFile } from '../tasks/files.ts';
import type { Session } from './session.ts';

const CONCURRENCY = 8;

interface Options {
  dryRun?: boolean;
  /** Hears of each file that the store lacked. */
  onUpload?: (task: string, file: LocalFile) => void;
}

/** Puts a Task's file in the store unless the Task has it there already, and resolves with its digest. */
export function uploader(
  session: Session,
  { dryRun, onUpload }: Options = {},
): (task: string, file: LocalFile) => Promise<string> {
  const queue = new PQueue({ concurrency: CONCURRENCY });
  const tasks = new Map<string, Promise<Task | undefined>>();
  /** A stored file that nothing refers to may be collected at any moment. Writing it again renews it. */
  async function isReferredTo(name: string, digest: string): Promise<boolean> {
    if (!tasks.has(name)) tasks.set(name, session.kube.get(TASKS, { namespace: session.namespace, name }));
    const task = await tasks.get(name);
    return task !== undefined && storedDigestsOf(task).includes(digest);
  }

  return (task, file) =>
    queue.add(async () => {
      const hash = createHash('sha256');
      await pipeline(streamOf(file), hash);
      const digest = `sha256:${hash.digest('hex')}`;
      const gateway = await session.gateway();
      const owner = filesOf({ namespace: session.namespace, name: task });
      if ((await isReferredTo(task, digest)) && (await gateway.has(owner, digest))) return digest;
      if (!dryRun) await gateway.upload(owner, digest, streamOf(file));
      onUpload?.(task, file);
      return digest;
    });
}
