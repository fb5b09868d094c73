import { createReadStream, existsSync, statSync } from 'node:fs';
import { readdir, readFile, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { Readable } from 'node:stream';

export interface LocalFile {
  /** Relative to the folder that was listed, with slashes. */
  path: string;
  source: string;
  kind: 'file' | 'link' | 'special';
  size: number;
  executable: boolean;
  /** What stands in for the bytes at `source`, if those needed cleaning. */
  cleaned?: Buffer;
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

export function requireFolder(path: string): void {
  if (isFolder(path)) return;
  throw new Error(existsSync(path) ? `${path} is not a folder.` : `There is no folder ${path}.`);
}

/** The same order in any locale. */
export function byPath(a: LocalFile, b: LocalFile): number {
  return a.path < b.path ? -1 : 1;
}

/** Everything under a folder but its folders, in a fixed order. Links are listed and not followed. */
export async function listFiles(folder: string): Promise<LocalFile[]> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => !entry.isDirectory())
    .map(async (entry): Promise<LocalFile> => {
      const source = join(entry.parentPath, entry.name);
      const path = relative(folder, source).replaceAll(sep, '/');
      const { size, mode } = entry.isFile() ? await stat(source) : { size: 0, mode: 0 };
      const kind = entry.isFile() ? 'file' : entry.isSymbolicLink() ? 'link' : 'special';
      return { path, source, kind, size, executable: (mode & 0o100) !== 0 };
    });
  return (await Promise.all(files)).sort(byPath);
}

export function streamOf({ source, cleaned }: LocalFile): Readable {
  return cleaned ? Readable.from([cleaned]) : createReadStream(source);
}

export async function contentOf({ source, cleaned }: LocalFile): Promise<Buffer> {
  return cleaned ?? readFile(source);
}

export async function contentsOf(files: readonly LocalFile[]): Promise<Map<string, Buffer>> {
  return new Map(await Promise.all(files.map(async (file) => [file.path, await contentOf(file)] as const)));
}
