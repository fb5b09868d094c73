import { isDeepStrictEqual } from 'node:util';
import PQueue from 'p-queue';
import { ENVIRONMENTS } from '../../api/environment.ts';
import { messageOf } from '../../api/errors.ts';
import { notFound } from '../../api/http.ts';
import { inMiB } from '../../api/limits.ts';
import { TASKS, type Task } from '../../api/task.ts';
import { applyTask } from '../../tasks/apply.ts';
import { changesBetween, versionOf } from '../../tasks/changes.ts';
import { readTaskFolders, type TaskFolder } from '../../tasks/folder.ts';
import { taskManifest, type Upload } from '../../tasks/manifest.ts';
import { leftovers, sourceOf, SYNCED_FROM } from '../../tasks/prune.ts';
import { vet } from '../../tasks/vet.ts';
import { complain, harmless } from '../output.ts';
import { parseSelector } from '../selector.ts';
import type { Session } from '../session.ts';
import { uploader } from '../upload.ts';

const CONCURRENCY = 8;
/** From this many folders on, one list of the Tasks is quicker than a request for each. */
const MANY = 50;

interface SyncFlags {
  dryRun?: boolean;
  prune?: boolean;
  selector?: string;
}

interface Outcome {
  verb: 'created' | 'configured' | 'unchanged' | 'pruned';
  changes?: string[];
}

export async function sync(session: Session, root: string, flags: SyncFlags): Promise<void> {
  const { dryRun = false, prune } = flags;
  const selector = flags.selector === undefined ? undefined : parseSelector(flags.selector);
  if (selector && !prune) throw new Error('--selector says what to prune, and needs --prune.');
  const folders = readTaskFolders(root, vet);
  await session.requireServed();
  await warnOfAbsentEnvironments(session, folders);

  const find = await taskFinder(session, folders.length);
  const uploadedBytes = new Map<string, number>();
  const upload = uploader(session, {
    dryRun,
    onUpload: (task, { size }) => uploadedBytes.set(task, (uploadedBytes.get(task) ?? 0) + size),
  });

  async function report(name: string, work: () => Promise<Outcome>): Promise<void> {
    try {
      const { verb, changes = [] } = await work();
      const bytes = uploadedBytes.get(name);
      const uploads = bytes === undefined ? [] : [`${inMiB(bytes)} ${dryRun ? 'to upload' : 'uploaded'}`];
      const headline = `task/${name} ${verb}${dryRun ? ' (dry run)' : ''}`;
      console.log(harmless([headline, ...changes, ...uploads].join('\n  ')));
    } catch (error) {
      complain(`task/${name}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }

  const queue = new PQueue({ concurrency: CONCURRENCY });
  await queue.addAll(
    folders.map(
      (folder) => () =>
        report(folder.name, async () =>
          apply(session, folder, await find(folder.name), (file) => upload(folder.name, file), dryRun),
        ),
    ),
  );

  if (!prune) return;
  // A renamed folder that failed to apply would otherwise be gone under both names.
  if (process.exitCode) throw new Error('Nothing was pruned, since not every Task was applied.');
  const kept = new Set(folders.map(({ name }) => name));
  const gone = leftovers(await session.tasks(), kept, { source: sourceOf(root), selector });
  await queue.addAll(
    gone.map(
      (task) => () =>
        report(task.metadata.name, async () => {
          if (!dryRun) await session.kube.delete(TASKS, task);
          return { verb: 'pruned' };
        }),
    ),
  );
}

async function taskFinder(
  session: Session,
  count: number,
): Promise<(name: string) => Promise<Task | undefined>> {
  if (count < MANY) return (name) => session.kube.get(TASKS, { namespace: session.namespace, name });
  const tasks = new Map((await session.tasks()).map((task) => [task.metadata.name, task]));
  return async (name) => tasks.get(name);
}

/** It is no error, since the Environment may be applied later. */
async function warnOfAbsentEnvironments({ kube, namespace }: Session, folders: TaskFolder[]): Promise<void> {
  const { items } = await kube.list(ENVIRONMENTS, { namespace });
  const known = items.map(({ metadata }) => metadata.name);
  const byEnvironment = Map.groupBy(folders, ({ settings }) => settings.environment);
  for (const [name, [folder]] of byEnvironment) {
    if (!name || !folder || known.includes(name)) continue;
    const absent = notFound('Environment', { namespace, name }).message;
    const message = `${absent} It has: ${known.join(', ') || 'none'}.`;
    complain(`warning: ${folder.explain({ path: ['environment'], message })}`);
  }
}

/** The files are stored before the Task that names them is applied. */
async function apply(
  { kube, namespace }: Session,
  folder: TaskFolder,
  before: Task | undefined,
  upload: Upload,
  dryRun: boolean,
): Promise<Outcome> {
  const manifest = await taskManifest(folder, namespace, upload);
  const after = versionOf(manifest);
  const changes = before ? changesBetween(before, after) : [];
  const source = sourceOf(folder.path);
  const isCurrent =
    changes.length === 0 &&
    before?.metadata.annotations?.[SYNCED_FROM] === source &&
    isDeepStrictEqual(before.spec, after.spec);
  if (!isCurrent && !dryRun) await applyTask(kube, before, manifest, { [SYNCED_FROM]: source });
  if (!before) return { verb: 'created' };
  return { verb: changes.length > 0 ? 'configured' : 'unchanged', changes };
}
