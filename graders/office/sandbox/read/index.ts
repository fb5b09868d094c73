// Files are parsed and recalculated in other processes, so that no file can hang or crash this one.
import { join } from 'node:path';
import PQueue from 'p-queue';
import type { Files } from '../../../../operator/api/submission.ts';
import { inScratchFolder } from '../../../sandbox/scratch.ts';
import { FORMATS, formatOf, type Document, type Format, type Part } from '../../document.ts';
import { libreOffice, recalculate } from './libreoffice.ts';
import { enforce, MAX_TOTAL_OWN_SECONDS, withinLimits, WORK_LIMIT_MS } from './limits.ts';
import { parse, parser, preload } from './parser.ts';
import type { Allowance } from './resident.ts';
import { Unreadable } from './unreadable.ts';

const turns = new PQueue({ concurrency: 1 });

function fullAllowance(): Allowance {
  return { ownSeconds: MAX_TOTAL_OWN_SECONDS, deadline: performance.now() + WORK_LIMIT_MS };
}

/** Stops at the first file that is at fault. The limits, those of time included, hold for all the files together. */
export async function readDocuments(files: Files): Promise<{ documents: Document[]; problem?: string }> {
  const allowance = fullAllowance();
  const documents: Document[] = [];
  for (const [path, content] of files) {
    try {
      documents.push(await readDocument(path, content, allowance));
      withinLimits(documents.flatMap(({ parts }) => parts));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      return { documents: [], problem: `${path} cannot be read: ${error.message}` };
    }
  }
  return { documents };
}

/** Throws `Unreadable` if the file is at fault. Any other error is the sandbox's own. Calls take turns. */
export async function readDocument(
  path: string,
  content: Buffer,
  allowance = fullAllowance(),
): Promise<Document> {
  const format = formatOf(path);
  if (!format) throw new Unreadable(`its type is not one of ${FORMATS.join(', ')}`);
  enforce('bytes', content.length);
  const parts = await turns.add(() =>
    inScratchFolder(new Map([['file', content]]), (folder) =>
      readParts(format, join(folder, 'file'), allowance),
    ),
  );
  return { path, format, parts };
}

async function readParts(format: Format, file: string, allowance: Allowance): Promise<Part[]> {
  const first = await parse({ format, file }, allowance);
  if ('parts' in first) return first.parts;
  const recalculated = await recalculate(first.toRecalculate, allowance);
  const second = await parse({ format, file, recalculated }, allowance);
  if ('parts' in second) return second.parts;
  throw new Unreadable('its formulas cannot be recalculated');
}

export async function warmUpReaders(): Promise<void> {
  await parser.start();
}

/** Gets ready in the background. Whatever fails here is tried again, and reported, by a read. */
export function expectFormats(formats: readonly Format[]): void {
  void Promise.allSettled([preload(formats), formats.includes('xlsx') && libreOffice.start()]);
}

/** Ends the processes now, rather than with this one. A later read starts them again. */
export async function stopReaders(): Promise<void> {
  await Promise.all([parser.stop(), libreOffice.stop()]);
}
