import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { objectName } from '../api/fields.ts';
import { inMiB, MAX_BLOB_BYTES, MAX_TASK_FILES } from '../api/limits.ts';
import { listFiles, type LocalFile } from './files.ts';
import { parseSettings, type TaskSettings } from './settings.ts';

const SETTINGS_FILE = 'task.yaml';
const NO_LINKS = 'A task folder may hold no links.';
export const GROUPS = ['visible', 'hidden', 'solution'] as const;
export type Group = (typeof GROUPS)[number];

interface Contents {
  settings: Omit<TaskSettings, 'version' | 'extends' | 'promptSuffix'>;
  files: Record<Group, LocalFile[]>;
}

export interface TaskFolder extends Contents {
  name: string;
}

/** The task folder at this path, or all of those below it. One mistake in any rejects them all. */
export async function readTaskFolders(root: string): Promise<TaskFolder[]> {
  if (!existsSync(root)) throw new Error(`There is no folder ${root}.`);
  const paths = await findFolders(root);
  if (paths.length === 0) throw new Error(`There is no ${SETTINGS_FILE} in or below ${root}.`);

  const pathsByName = new Map<string, string>();
  const folders: TaskFolder[] = [];
  for (const path of paths) {
    const folder = await readTaskFolder(path);
    const twin = pathsByName.get(folder.name);
    if (twin) throw new Error(`${twin} and ${path} would both be Task "${folder.name}".`);
    pathsByName.set(folder.name, path);
    folders.push(folder);
  }
  return folders;
}

async function findFolders(path: string): Promise<string[]> {
  if (existsSync(join(path, SETTINGS_FILE))) return [path];
  const children = (await readdir(path, { withFileTypes: true }))
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => join(path, name));
  return (await Promise.all(children.sort().map(findFolders))).flat();
}

async function readTaskFolder(path: string): Promise<TaskFolder> {
  const name = basename(resolve(path));
  if (!objectName.safeParse(name).success) {
    throw new Error(
      `${path}: a Task is named after its folder, in up to 63 lower-case letters, digits, "-" and ".".`,
    );
  }
  const contents = await readContents(path, []);
  for (const field of ['environment', 'prompt', 'grader'] as const) {
    if (!contents.settings[field]) throw new Error(`${join(path, SETTINGS_FILE)}: ${field} is missing.`);
  }
  return { name, ...contents };
}

async function readContents(path: string, descendants: string[]): Promise<Contents> {
  const file = join(path, SETTINGS_FILE);
  if (descendants.includes(resolve(path))) throw new Error(`${file}: extends leads in a circle.`);
  const {
    version: _,
    extends: parent,
    promptSuffix,
    ...own
  } = parseSettings(await readFile(file, 'utf8'), file);

  let base: Contents | undefined;
  if (parent !== undefined) {
    const parentPath = join(path, parent);
    if (!existsSync(join(parentPath, SETTINGS_FILE)))
      throw new Error(`${file}: extends: "${parent}" is no task folder.`);
    base = await readContents(parentPath, [...descendants, resolve(path)]);
  }

  const settings = { ...base?.settings, ...own };
  if (settings.prompt && promptSuffix)
    settings.prompt = `${settings.prompt.trimEnd()}\n\n${promptSuffix.trimStart()}`;
  await checkLayout(path);
  const read = (group: Group): Promise<LocalFile[]> => readGroup(join(path, group), base?.files[group] ?? []);
  return {
    settings,
    files: { visible: await read('visible'), hidden: await read('hidden'), solution: await read('solution') },
  };
}

/** A misspelt folder would leave the Task silently without its files, and a link could bring in any of the author's. */
async function checkLayout(path: string): Promise<void> {
  for (const entry of await readdir(path, { withFileTypes: true })) {
    const group = GROUPS.find((name) => name === entry.name.toLowerCase().replace(/s$/, ''));
    if (!group) continue;
    if (entry.name !== group) throw new Error(`${join(path, entry.name)} must be named "${group}".`);
    if (!entry.isDirectory()) throw new Error(`${join(path, group)} is not a folder. ${NO_LINKS}`);
  }
}

async function readGroup(folder: string, inherited: LocalFile[]): Promise<LocalFile[]> {
  const own = existsSync(folder) ? await listFiles(folder) : [];
  for (const { source, kind, size } of own) {
    if (kind !== 'file') throw new Error(`${source} is not a regular file. ${NO_LINKS}`);
    if (size > MAX_BLOB_BYTES)
      throw new Error(`${source} takes ${inMiB(size)}, and the limit is ${inMiB(MAX_BLOB_BYTES)}.`);
  }
  const files = [...new Map([...inherited, ...own].map((file) => [file.path, file])).values()];
  if (files.length > MAX_TASK_FILES)
    throw new Error(`${folder} has ${files.length} files, and the limit is ${MAX_TASK_FILES}.`);
  return files;
}
