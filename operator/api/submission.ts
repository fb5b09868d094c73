import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import tar from 'tar-stream';
import {
  inMiB,
  MAX_ANSWER_LENGTH,
  MAX_PATH_LENGTH,
  MAX_SUBMISSION_BYTES,
  MAX_SUBMISSION_ENTRIES,
} from './limits.ts';

/** Where a submission keeps the text that was given with it. */
export const ANSWER_FILE = '.rollyard-answer';

/** Regular files by their relative, slash-separated path. */
export type Files = ReadonlyMap<string, Buffer>;

/** The submission is past a limit or unreadable, by the agent's own doing. */
export class SubmissionRejected extends Error {}

export interface Snapshot {
  files: Files;
  /** Links, pipes, devices and names that are not UTF-8. */
  ignored: string[];
}

function objectionTo(path: string, entries: number, bytes: number): string | undefined {
  if (entries > MAX_SUBMISSION_ENTRIES) return `has more than ${MAX_SUBMISSION_ENTRIES} files and folders`;
  if (Buffer.byteLength(path) > MAX_PATH_LENGTH) return `has a path longer than ${MAX_PATH_LENGTH} bytes`;
  if (bytes > MAX_SUBMISSION_BYTES)
    return `exceeds ${inMiB(MAX_SUBMISSION_BYTES)} at ${JSON.stringify(path)}`;
  return undefined;
}

/** The names in an archive of "." start with that. */
function fromTop(name: string): string {
  return name.replace(/^\.\//, '');
}

function isOrdinary(name: string): boolean {
  // Undecodable bytes all read as U+FFFD, so two such names could collide.
  return !name.includes('\uFFFD') && name.split('/').every((part) => !['', '.', '..'].includes(part));
}

/** The regular files in a tar stream. It stops at the first header that is past a limit. */
export async function readSnapshot(archive: Readable): Promise<Snapshot> {
  const files = new Map<string, Buffer>();
  const ignored: string[] = [];
  let entries = 0;
  let bytes = 0;
  const extract = tar.extract();
  for await (const entry of archive.on('error', (error) => extract.destroy(error)).pipe(extract)) {
    const { type, size, linkname } = entry.header;
    const name = fromTop(entry.header.name);
    // tar sends a file's content once, and its further hard links as references.
    const twin = type === 'link' ? files.get(fromTop(linkname ?? '')) : undefined;
    // A stored submission has its answer on top of all that the limits allow.
    const isExtra =
      name === ANSWER_FILE && type === 'file' && size <= 4 * MAX_ANSWER_LENGTH && !files.has(name);
    if (!isExtra) [entries, bytes] = [entries + 1, bytes + (twin?.length ?? size)];
    const objection = objectionTo(name, entries, bytes);
    if (objection) throw new SubmissionRejected(`The submission ${objection}.`);

    const content = await buffer(entry);
    if ((type === 'file' || twin) && isOrdinary(name)) files.set(name, twin ?? content);
    else if (type !== 'directory') ignored.push(name);
  }
  return { files, ignored };
}
