// Where a task folder keeps what, and which files it may hold.
import { isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { inMiB, MAX_BLOB_BYTES } from '../api/limits.ts';
import { readYaml, type YamlFile } from '../api/yaml.ts';
import { byPath, listFiles, type LocalFile } from './files.ts';
import type { Mistakes } from './mistakes.ts';
import { cleanText, isClutter, portable } from './portable.ts';

export const SETTINGS_FILE = 'task.yaml';
const NO_LINKS = 'A task folder may hold no links.';
const HISTORY = /(^|\/)\.(git|hg|svn|jj)\//i;
const NO_HISTORY =
  "is part of a repository's history, which may hold the solution. Remove that folder. To hand out a history on purpose, use `git bundle`.";

/** The folders that become a Task's lists of files. */
export const GROUPS = ['visible', 'hidden', 'solution'] as const;
export type Group = (typeof GROUPS)[number];

const PARTS = [...GROUPS, 'wrong'] as const;
type Part = (typeof PARTS)[number];

/** A misspelt `task.yaml` is a mistake, or its Task would be left out unnoticed, and then pruned. */
export function findFolders(path: string, mistakes: Mistakes): string[] {
  const entries = readdirSync(path, { withFileTypes: true });
  if (entries.some(({ name }) => name === SETTINGS_FILE)) return [path];
  const misspelt = entries.find(({ name }) => /^task\.ya?ml(\.txt)?$/i.test(name));
  if (misspelt) mistakes.add(`${join(path, misspelt.name)} must be named "${SETTINGS_FILE}".`);
  const children = entries
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => join(path, name));
  return children.sort().flatMap((child) => findFolders(child, mistakes));
}

export function isTaskFolder(path: string): boolean {
  return existsSync(join(path, SETTINGS_FILE)) && lstatSync(path).isDirectory();
}

/** Accents are composed as in the files' names, which the text may mention. */
export function readSettingsFile(folder: string): YamlFile {
  const file = join(folder, SETTINGS_FILE);
  if (!lstatSync(file).isFile()) throw new Error(`${file} is not a regular file. ${NO_LINKS}`);
  const content = cleanText(readFileSync(file), file);
  if (!isUtf8(content) || content.includes(0)) {
    const line = content
      .toString()
      .split(/\uFFFD|\0/u, 1)
      .join()
      .split('\n').length;
    throw new Error(`${file}:${line}: This is not UTF-8. Save it as UTF-8.`);
  }
  return readYaml(content.toString().normalize(), file);
}

/** A misspelt folder would leave the Task silently without its files, and a link could bring in any of the author's. */
export function readParts(
  folder: string,
  verbatim: readonly string[],
  mistakes: Mistakes,
): Record<Part, LocalFile[]> {
  const parts: Record<Part, LocalFile[]> = { visible: [], hidden: [], solution: [], wrong: [] };
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const part = PARTS.find((name) => name === entry.name.toLowerCase().replace(/s$/, ''));
    if (!part) continue;
    const path = join(folder, entry.name);
    const isVerbatim = (file: string): boolean =>
      verbatim.some((pattern) => posix.matchesGlob(`${part}/${file}`, pattern));
    if (entry.name !== part) mistakes.add(`${path} must be named "${part}".`);
    else if (!entry.isDirectory()) mistakes.add(`${path} is not a folder. ${NO_LINKS}`);
    else parts[part] = readPart(path, isVerbatim, mistakes);
  }
  const history = parts.visible.find(({ path }) => HISTORY.test(path));
  if (history) mistakes.add(`${history.source} ${NO_HISTORY}`);
  return parts;
}

function readPart(folder: string, isVerbatim: (path: string) => boolean, mistakes: Mistakes): LocalFile[] {
  const files = new Map<string, LocalFile>();
  for (const listed of listFiles(folder)) {
    const { source, kind, size } = listed;
    // macOS may store "é" as "e" and an accent, which nobody types.
    const path = listed.path.normalize();
    if (isClutter(path)) continue;
    mistakes.attempt(() => {
      if (kind !== 'file') throw new Error(`${source} is not a regular file. ${NO_LINKS}`);
      if (size > MAX_BLOB_BYTES)
        throw new Error(`${source} takes ${inMiB(size)}, and the limit is ${inMiB(MAX_BLOB_BYTES)}.`);
      if (files.has(path)) throw new Error(`${source} is there twice, with its accents encoded differently.`);
      files.set(path, portable({ ...listed, path }, { isVerbatim: isVerbatim(path) }));
    });
  }
  return [...files.values()].sort(byPath);
}
