import { isUtf8 } from 'node:buffer';
import { KiB } from '../api/limits.ts';
import { API_VERSION } from '../api/meta.ts';
import type { TaskFile } from '../api/task.ts';
import type { Manifest } from '../kube/client.ts';
import { contentOf, type LocalFile } from './files.ts';
import type { TaskFolder } from './folder.ts';
import { GROUPS, type Group } from './layout.ts';

/** Small files travel in the Task itself, which saves each Rollout a trip to the store. */
const MAX_INLINE_BYTES = { file: 32 * KiB, task: 128 * KiB };

/** Puts a file in the artifact store, and resolves with its digest. */
export type Upload = (file: LocalFile) => Promise<string>;

/** Describes one Task's files, a list at a time. Without a store, all are inline. */
export function taskFiles(upload?: Upload): (files: readonly LocalFile[]) => Promise<TaskFile[]> {
  let roomBytes = MAX_INLINE_BYTES.task;

  async function describe(file: LocalFile): Promise<TaskFile> {
    const { path, size } = file;
    const entry = { path, ...(file.executable && { executable: true }) };
    if (upload && size > Math.min(roomBytes, MAX_INLINE_BYTES.file))
      return { ...entry, stored: { digest: await upload(file), size } };
    roomBytes -= size;
    const content = contentOf(file);
    const isText = isUtf8(content) && !content.includes(0);
    return isText ? { ...entry, text: content.toString() } : { ...entry, base64: content.toString('base64') };
  }
  return (files) => Promise.all(files.map(describe));
}

export async function taskManifest(
  folder: TaskFolder,
  namespace: string,
  upload?: Upload,
): Promise<Manifest> {
  const describe = taskFiles(upload);
  const files: Partial<Record<Group, TaskFile[]>> = {};
  for (const group of GROUPS) files[group] = await describe(folder.files[group]);
  const wrong = [];
  for (const answer of folder.wrong) wrong.push({ ...answer, files: await describe(answer.files) });
  const { labels, ...spec } = folder.settings;
  return {
    apiVersion: API_VERSION,
    kind: 'Task',
    metadata: { name: folder.name, namespace, labels },
    spec: { ...spec, ...files, ...(wrong.length > 0 && { wrong }) },
  };
}
