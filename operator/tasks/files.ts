// Reads are synchronous: for many small files, trips to the thread pool take most of the time.
import { createReadStream, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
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
export function listFiles(folder: string): LocalFile[] {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries
    .filter((entry) => !entry.isDirectory())
    .map((entry): LocalFile => {
      const source = join(entry.parentPath, entry.name);
      const path = relative(folder, source).replaceAll(sep, '/');
      const { size, mode } = entry.isFile() ? statSync(source) : { size: 0, mode: 0 };
      const kind = entry.isFile() ? 'file' : entry.isSymbolicLink() ? 'link' : 'special';
      return { path, source, kind, size, executable: (mode & 0o100) !== 0 };
    });
  return files.sort(byPath);
}

export function streamOf({ source, cleaned }: LocalFile): Readable {
  return cleaned ? Readable.from([cleaned]) : createReadStream(source);
}

export function contentOf({ source, cleaned }: LocalFile): Buffer {
  return cleaned ?? readFileSync(source);
}

export function contentsOf(files: readonly LocalFile[]): Map<string, Buffer> {
  return new Map(files.map((file) => [file.path, contentOf(file)]));
}
