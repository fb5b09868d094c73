// What a file may cost to read. One process works at a time, so the sandbox stays within 1 GiB.
import { MiB } from '../../../../operator/api/limits.ts';
import type { Part } from '../../document.ts';
import { Unreadable } from './unreadable.ts';

// A busy node can miss these, so that is never the file's fault.
export const START_LIMIT_MS = 20_000;
/** For all the files that are read together. */
export const WORK_LIMIT_MS = 160_000;
/** A read always ends within this, even if a process has to be started twice at the last moment. */
export const READ_LIMIT_MS = WORK_LIMIT_MS + 2 * START_LIMIT_MS;

/** What each parse or recalculation may spend on a core or asleep. This does not run faster on a busy node. */
export const MAX_OWN_SECONDS = 20;
/** The same for all the files together: enough to parse, recalculate and parse again. */
export const MAX_TOTAL_OWN_SECONDS = 3 * MAX_OWN_SECONDS;
export const MAX_MEMORY_BYTES = 512 * MiB;
export const MAX_HEAP_BYTES = 320 * MiB;
/** A process that holds more than this after a file is replaced. */
export const MAX_IDLE_BYTES = 128 * MiB;

export const LIMITS = {
  bytes: 50 * MiB,
  'bytes when unpacked': 128 * MiB,
  'zip entries': 10_000,
  /** A blank to the left of a value counts. */
  cells: 1_000_000,
  /** A blank row above a value counts. This is two sheets' full height. */
  rows: 2 ** 21,
  characters: 20_000_000,
  'pages, slides or sheets': 2_000,
};

export function enforce(unit: keyof typeof LIMITS, count: number): void {
  if (count <= LIMITS[unit]) return;
  throw new Unreadable(`it is too large, with more than ${LIMITS[unit].toLocaleString('en')} ${unit}`);
}

/** A small file can repeat one long string, or one chart, many times. */
export function withinLimits(parts: Part[]): Part[] {
  let [rows, cells, characters] = [0, 0, 0];
  const count = (values: readonly unknown[]): void => {
    for (const value of values) if (typeof value === 'string') characters += value.length;
    enforce('cells', (cells += values.length));
    enforce('characters', characters);
  };
  for (const { name, blocks } of parts) {
    enforce('characters', (characters += name.length));
    for (const block of blocks) {
      if ('text' in block) count([block.text]);
      if ('labels' in block) count(block.labels);
      if (!('rows' in block)) continue;
      enforce('rows', (rows += block.rows.length));
      block.rows.forEach(count);
    }
  }
  return parts;
}
