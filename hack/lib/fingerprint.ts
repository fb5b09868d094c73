import { hash } from 'node:crypto';
import { glob, lstat, readdir, readFile, readlink } from 'node:fs/promises';
import { join } from 'node:path';

/** A short hash of any JSON value. */
export function fingerprint(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 12);
}

/** A hash of the names, modes and contents of all that the patterns match, but not of their times. */
export async function fingerprintFiles(root: string, patterns: string[]): Promise<string> {
  const matches: string[] = [];
  for (const pattern of patterns) {
    const found = await Array.fromAsync(glob(pattern, { cwd: root }));
    if (found.length === 0) throw new Error(`No file matches ${pattern}.`);
    matches.push(...found);
  }
  return fingerprint(await describeAll(root, matches));
}

async function describeAll(folder: string, names: string[]): Promise<unknown[]> {
  const descriptions: unknown[] = [];
  for (const name of names.toSorted()) descriptions.push([name, await describe(join(folder, name))]);
  return descriptions;
}

async function describe(path: string): Promise<unknown> {
  const stats = await lstat(path);
  if (stats.isSymbolicLink()) return readlink(path);
  if (stats.isDirectory()) return describeAll(path, await readdir(path));
  return [stats.mode, hash('sha256', await readFile(path))];
}
