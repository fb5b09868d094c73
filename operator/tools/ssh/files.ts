import * as z from 'zod';
import { inMiB, MAX_PATH_LENGTH, MiB } from '../../api/limits.ts';
import { defineTool } from '../define.ts';
import { MAX_TEXT_LENGTH } from '../text.ts';
import type { Tool } from '../tool.ts';
import { excerpt, replaceOnce } from './contents.ts';
import { isPng, MAX_SIDE, PNG_SIGNATURE, requireViewable } from './png.ts';
import type { Script, Workspace } from './workspace.ts';

/** Of a file that is read whole: an image, or one to edit. */
const MAX_FILE_BYTES = 2 * MiB;
const LIMIT_MS = 30_000;

// Each takes a path first. Opening anything but a regular file could block for ever.
export const REGULAR_ONLY = `[[ -f $1 || ! -e $1 ]] || { printf '%s is not a regular file.' "$1" >&2; exit 1; }`;
const READ_WHOLE = `head -c ${MAX_FILE_BYTES + 1} -- "$1"`;
const READ_FROM_LINE = `
start=$(set -o pipefail; head -c ${PNG_SIGNATURE.length} -- "$1" | base64) || exit
if [[ $start == ${PNG_SIGNATURE.toString('base64')} ]]; then ${READ_WHOLE}
else tail -n "+$2" -- "$1" | head -c ${MAX_TEXT_LENGTH + 1}; fi`;
const WRITE = 'mkdir -p -- "${1%/*}/" && head -c "$2" >"$1"';

export const filePath = z
  .string()
  .min(1)
  .max(MAX_PATH_LENGTH)
  .refine((text) => !text.includes('\0'), 'A path cannot hold a NUL')
  .describe('Absolute, or relative to /workspace.');

export function inWorkspace(path: string): string {
  return path.startsWith('/') ? path : `/workspace/${path}`;
}

export function fileTools(workspace: Workspace): Tool[] {
  async function onFile(
    file: string,
    { source, args = [], input }: Partial<Script>,
    signal: AbortSignal,
  ): Promise<Buffer> {
    const { code, output, errors } = await workspace.run(
      {
        source: `${REGULAR_ONLY}\n${source}`,
        args: [inWorkspace(file), ...args],
        input,
        maxBytes: MAX_FILE_BYTES,
        limitMs: LIMIT_MS,
      },
      signal,
    );
    if (code !== 0) throw new Error(errors || `Failed with exit code ${code}.`);
    if (output.length > MAX_FILE_BYTES)
      throw new Error(`${file} is larger than ${inMiB(MAX_FILE_BYTES)}, which is this tool's limit.`);
    return output;
  }

  const write = (file: string, input: Buffer, signal: AbortSignal): Promise<Buffer> =>
    onFile(file, { source: WRITE, args: [input.length], input }, signal);

  return [
    defineTool({
      name: 'read_file',
      description:
        `Reads a text file, up to ${MAX_TEXT_LENGTH} bytes at a time. ` +
        `Shows a PNG of up to ${inMiB(MAX_FILE_BYTES)} and ${MAX_SIDE} pixels a side as an image.`,
      input: z.strictObject({
        path: filePath,
        offset: z.int().min(0).default(1).describe('The first line to read, counting from 1.'),
        limit: z.int().min(1).optional().describe('The most lines to read.'),
      }),
      async run({ path, offset, limit }, signal) {
        const firstLine = Math.max(offset, 1);
        const bytes = await onFile(path, { source: READ_FROM_LINE, args: [firstLine] }, signal);
        return isPng(bytes) ? requireViewable(bytes) : excerpt(bytes, firstLine, limit);
      },
    }),
    defineTool({
      name: 'write_file',
      description: 'Creates or replaces a text file, and makes any folders that it needs.',
      input: z.strictObject({ path: filePath, content: z.string().describe('The whole of the file.') }),
      async run({ path, content }, signal) {
        const bytes = Buffer.from(content);
        await write(path, bytes, signal);
        return `Wrote ${bytes.length} bytes to ${path}.`;
      },
    }),
    defineTool({
      name: 'edit_file',
      description: `Replaces one piece of text in a file of up to ${inMiB(MAX_FILE_BYTES)}.`,
      input: z.strictObject({
        path: filePath,
        old: z.string().min(1).describe('Text that occurs exactly once in the file, white space included.'),
        new: z.string().describe('What to put in its place.'),
      }),
      async run({ path, old, new: replacement }, signal) {
        const bytes = await onFile(path, { source: READ_WHOLE }, signal);
        await write(path, replaceOnce(bytes, old, replacement), signal);
        return `Edited ${path}.`;
      },
    }),
  ];
}
