// Makes a task folder's files the same on whichever system they were saved.
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { posix } from 'node:path';
import { MiB } from '../api/limits.ts';
import type { LocalFile } from './files.ts';

/** Anything larger was written by a program, and is streamed as it is. */
const MAX_TEXT_BYTES = MiB;

// The patterns below match bytes, read as Latin-1.
const BOM = /^\xEF\xBB\xBF/;
const UTF_16 = /^(\xFF\xFE|\xFE\xFF)/;
const SHEBANG = /^(\xEF\xBB\xBF)?#!/;
const ELF = '\x7FELF';
const HEAD_BYTES = 5;

const SHELL_SCRIPT = /\.(ba)?sh$/i;
/** By name, since a PDF, say, can be all ASCII and still count its bytes. */
const TEXT =
  /^(\.?[^.]+|.*\.((ba)?sh|py|s?vh?|[cm]?[jt]sx?|[ch](pp)?|cc|go|rs|java|rb|pl|php|lua|r|tcl|awk|sql|mk|ya?ml|toml|ini|cfg|md|txt|jsonl?|[ct]sv|xml|html?|css|in|out|ans|expected|diff|patch))$/i;

/** What file managers, archivers, Office and Python leave behind. */
const CLUTTER =
  /(^|\/)(Thumbs\.db|desktop\.ini|\.DS_Store|__MACOSX|__pycache__|(\._|~\$)[^/]*)(\/|$)|:Zone\.Identifier$/i;

export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

/** Text without a BOM and with LF, which shells, compilers and comparisons need. It may be in any encoding that extends ASCII. */
export function cleanText(content: Buffer, file: string): Buffer {
  const bytes = content.toString('latin1');
  if (UTF_16.test(bytes)) throw new Error(`${file}:1: This is UTF-16. Save it as UTF-8.`);
  if (bytes.includes('\0')) return content;
  return Buffer.from(bytes.replace(BOM, '').replaceAll('\r\n', '\n'), 'latin1');
}

/** Windows has no executable bit, so a program is also known by its first bytes. */
export function portable(file: LocalFile, { isVerbatim }: { isVerbatim: boolean }): LocalFile {
  const { path, source, size } = file;
  const head = headOf(source);
  const isScript = SHEBANG.test(head) || SHELL_SCRIPT.test(path);
  const marked = { ...file, executable: file.executable || isScript || head.startsWith(ELF) };
  const isText = isScript || TEXT.test(posix.basename(path));
  if (!isText || isVerbatim || size > MAX_TEXT_BYTES) return marked;
  const cleaned = cleanText(readFileSync(source), source);
  return cleaned.length === size ? marked : { ...marked, cleaned, size: cleaned.length };
}

function headOf(source: string): string {
  const [descriptor, head] = [openSync(source, 'r'), Buffer.alloc(HEAD_BYTES)];
  try {
    readSync(descriptor, head);
    return head.toString('latin1');
  } finally {
    closeSync(descriptor);
  }
}
