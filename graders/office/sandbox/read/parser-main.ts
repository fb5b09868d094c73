// The process that parses files. Each format's libraries are loaded only when it is needed.
import { readFileSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../../../operator/api/errors.ts';
import type { Format, Part } from '../../document.ts';
import { withinLimits } from './limits.ts';
import { encodeParts, type Job, type Reply, type Request } from './messages.ts';
import { Unreadable } from './unreadable.ts';

export const PROGRAM = import.meta.filename;

const MAX_CAUSE_LENGTH = 200;

type Reading = Part[] | { toRecalculate: Uint8Array };
type Reader = (content: Buffer, recalculated?: Buffer) => Reading | Promise<Reading>;

const READERS: Record<Format, () => Promise<Reader>> = {
  xlsx: async () => (await import('./xlsx/workbook.ts')).readXlsx,
  docx: async () => (await import('./formats/docx.ts')).readDocx,
  pptx: async () => (await import('./formats/pptx.ts')).readPptx,
  pdf: async () => (await import('./formats/pdf.ts')).readPdf,
  csv: async () => (await import('./formats/text.ts')).readCsv,
  txt: async () => (await import('./formats/text.ts')).readText,
  md: async () => (await import('./formats/text.ts')).readText,
};

/** An error of the disk's is thrown, since the file is not to blame for it. */
async function answer({ format, file, recalculated }: Job): Promise<Reply> {
  const read = await READERS[format]();
  const [content, results] = [readFileSync(file), recalculated ? readFileSync(recalculated) : undefined];
  let reading: Reading;
  try {
    reading = await read(content, results);
    if (Array.isArray(reading)) return { parts: encodeParts(withinLimits(reading)) };
  } catch (error) {
    const message = messageOf(error).slice(0, MAX_CAUSE_LENGTH);
    return {
      unreadable: error instanceof Unreadable ? message : `it is not a valid ${format} file (${message})`,
    };
  }
  writeFileSync(`${file}.xlsx`, reading.toRecalculate);
  return { toRecalculate: `${file}.xlsx` };
}

async function preload(formats: readonly Format[]): Promise<void> {
  await Promise.all(formats.map((format) => READERS[format]()));
  if (formats.includes('xlsx')) await (await import('./xlsx/rehearsal.ts')).rehearse();
}

async function handle(request: Request): Promise<void> {
  if ('preload' in request) await preload(request.preload);
  else process.send?.(await answer(request).catch((error: unknown) => ({ fault: String(error) })));
}

if (import.meta.main) {
  process.on('message', (request: Request) => void handle(request));
  // PDF.js leaves some behind after a damaged file, and the next file must not die of them.
  process.on('unhandledRejection', () => {});
  process.send?.('ready');
}
