// Synchronous calls are the quickest for many small files.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder } from '../files.ts';
import { SETTINGS_FILE } from '../layout.ts';
import { markOf, type ImportedTask } from './task.ts';

/** `sync` passes over a folder whose name starts with a dot. */
const STAGING = '.verilog-eval-';

/** Puts these Tasks in the place of an earlier import's, and names those that are gone. Each folder comes and goes whole, by one rename. */
export function writeTasks(tasks: readonly ImportedTask[], out: string): string[] {
  const names = tasks.map(({ name }) => name);
  const twin = names.find((name, index) => names.indexOf(name) !== index);
  if (twin) throw new Error(`Two problems have one number, and would both be Task "${twin}".`);
  if (existsSync(out) && !isFolder(out)) throw new Error(`${out} is not a folder.`);

  mkdirSync(out, { recursive: true });
  const present = readdirSync(out);
  const earlier = present.filter((name) => isImported(join(out, name)));
  const foreign = names.find((name) => present.includes(name) && !earlier.includes(name));
  if (foreign) throw new Error(`${join(out, foreign)} is in the way, and no import wrote it.`);

  const staging = mkdtempSync(join(out, STAGING));
  try {
    for (const { name, files } of tasks) {
      for (const [path, text] of Object.entries(files)) {
        const target = join(staging, name, path);
        mkdirSync(dirname(target), { recursive: true });
        writeFileSync(target, text);
      }
    }
    for (const name of earlier) renameSync(join(out, name), join(staging, `old-${name}`));
    for (const name of names) renameSync(join(staging, name), join(out, name));
    return earlier.filter((name) => !names.includes(name));
  } finally {
    const abandoned = present.filter((name) => name.startsWith(STAGING)).map((name) => join(out, name));
    for (const folder of [staging, ...abandoned]) rmSync(folder, { recursive: true, force: true });
  }
}

function isImported(folder: string): boolean {
  const settings = join(folder, SETTINGS_FILE);
  return existsSync(settings) && readFileSync(settings, 'utf8').includes(markOf(basename(folder)));
}
