import { basename } from 'node:path';
import { TASKS, type Task } from '../../api/task.ts';
import { OWN_INPUTS } from '../../tasks/apply.ts';
import { contentsOf, listFiles, requireFolder, type LocalFile } from '../../tasks/files.ts';
import { taskFiles } from '../../tasks/manifest.ts';
import type { Session } from '../session.ts';
import { uploader } from '../upload.ts';

const SELECTOR = 'rollyard.dev/source=gdpval';

/** Replaces generated inputs with the files of the same names, wherever they are below a folder. */
export async function importGdpval(session: Session, folder: string): Promise<void> {
  const { kube, namespace } = session;
  requireFolder(folder);
  await session.requireServed();
  const { items: tasks } = await kube.list(TASKS, { namespace, labelSelector: SELECTOR });
  if (tasks.length === 0) throw new Error(`No Task in namespace "${namespace}" is labelled ${SELECTOR}.`);

  const found = listFiles(folder);
  const swaps = await Promise.all(
    tasks.map(async (task) => ({ task, files: await twinsOf(task, found, folder) })),
  );
  const upload = uploader(session);
  for (const { task, files } of swaps) {
    const { name, resourceVersion } = task.metadata;
    await kube.patch(TASKS, task.metadata, {
      metadata: { resourceVersion, labels: { [OWN_INPUTS]: 'gdpval' } },
      spec: { visible: await taskFiles((file) => upload(name, file))(files) },
    });
    console.log(`task/${name} now has ${files.map(({ source }) => source).join(', ')}`);
  }
}

function twinsOf(
  { metadata, spec }: Task,
  found: readonly LocalFile[],
  folder: string,
): Promise<LocalFile[]> {
  return Promise.all(
    spec.visible.map(async ({ path }) => {
      const name = basename(path);
      const twins = found.filter(
        (file) => file.kind !== 'special' && basename(file.path).toLowerCase() === name.toLowerCase(),
      );
      const [first, ...others] = contentsOf(twins).values();
      const [twin] = twins;
      if (!twin || !first)
        throw new Error(`Task "${metadata.name}" needs a file named "${name}", and ${folder} has none.`);
      if (others.some((content) => !content.equals(first)))
        throw new Error(
          `Several different files are named "${name}": ${twins.map(({ source }) => source).join(', ')}.`,
        );
      // A dataset's cache holds its files as links.
      return { ...twin, path, size: first.length };
    }),
  );
}
