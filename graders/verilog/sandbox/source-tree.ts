import type { Files } from '../../../operator/api/submission.ts';
import { SOURCES } from '../steps.ts';

const MAX_PATH_BYTES = 255;
const MAX_PATH_DEPTH = 8;

// Icarus passes names between its stages one to a line, and quotes them without escaping.
const UNSAFE_IN_PATH = /[\p{Cc}"\\]/gu;

/** Makes a submission safe to write to disk and to name to the compiler. Drops what cannot be. */
export function tidySources(submission: Files): Files {
  const files = [...submission]
    .map(([path, content]) => [path.toWellFormed().replace(UNSAFE_IN_PATH, '_'), content] as const)
    .filter(([path]) => isWritable(path));
  const isFolder = (path: string): boolean => files.some(([other]) => other.startsWith(`${path}/`));
  return new Map(files.filter(([path]) => !isFolder(path)).map(([path, content]) => [path, toUnix(content)]));
}

function isWritable(path: string): boolean {
  const segments = path.split('/');
  return (
    path.startsWith(`${SOURCES}/`) &&
    Buffer.byteLength(path) <= MAX_PATH_BYTES &&
    segments.length <= MAX_PATH_DEPTH &&
    segments.every((segment) => !['', '.', '..'].includes(segment))
  );
}

/** Removes a byte-order mark and carriage returns. Latin-1 keeps every other byte as it is. */
function toUnix(content: Buffer): Buffer {
  const text = content.toString('latin1');
  return Buffer.from(text.replace(/^\xef\xbb\xbf/, '').replaceAll('\r\n', '\n'), 'latin1');
}
