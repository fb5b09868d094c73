// Rows as other programs take them: the same plain columns in each, and null where there is no value.
import { FORMAT_VERSIONS } from '../api/formats.ts';
import type { Row } from './ledger.ts';

export const COLUMNS = [
  'task',
  'attempt',
  'phase',
  'reward',
  'passed',
  'reason',
  'message',
  'judge',
  'tries',
  'seed',
  'steps',
  'inputTokens',
  'cachedTokens',
  'outputTokens',
  'seconds',
  'stop',
  'rollout',
  'version',
] as const;

export type FlatRow = Record<(typeof COLUMNS)[number], string | number | boolean | null>;

/** By Task, in the order of kubectl's lists, and then by attempt. */
export function inOrder(rows: readonly Row[]): Row[] {
  return rows.toSorted((a, b) => (a.task === b.task ? a.attempt - b.attempt : a.task < b.task ? -1 : 1));
}

export function flatten(rows: readonly Row[]): FlatRow[] {
  return inOrder(rows).map((row) => {
    const values = { ...row, ...row.usage, rollout: row.rollout?.name, version: FORMAT_VERSIONS.results };
    return Object.fromEntries(COLUMNS.map((column) => [column, values[column] ?? null])) as FlatRow;
  });
}

export function toJsonLines(rows: readonly object[]): string {
  return rows.map((row) => `${JSON.stringify(row)}\n`).join('');
}
