// Rows and comparisons, in each format.
import type { Comparison, Line, Overall } from '../../results/comparison.ts';
import { toCsv } from '../../results/csv.ts';
import { COLUMNS, toJsonLines, type FlatRow } from '../../results/flat.ts';
import { harmless } from '../output.ts';
import { counted, score } from './phrases.ts';
import { table } from './table.ts';

export type Format = 'table' | 'json' | 'jsonl' | 'csv';

/** In place of a Task's name, which cannot have brackets. */
const ALL_TASKS = '(all)';

const COMPARISON_COLUMNS = [
  'task',
  'meanA',
  'gradedA',
  'failedA',
  'meanB',
  'gradedB',
  'failedB',
  'difference',
  'standardError',
  'low',
  'high',
  'version',
] as const;

function json(value: unknown): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}

function attemptTable(rows: readonly FlatRow[]): string {
  const used = COLUMNS.filter((column) => column === 'reward' || rows.some((row) => row[column] !== null));
  // Free text goes last, where its length disturbs nothing.
  const columns = [
    ...used.filter((column) => column !== 'message' && column !== 'version'),
    'message' as const,
  ];
  return table(
    columns.map((column) => column.replace('Tokens', '').toUpperCase()),
    rows.map((row) => columns.map((column) => row[column])),
  );
}

export function formatRows(rows: readonly FlatRow[], format: Format): string {
  switch (format) {
    case 'table':
      return `${attemptTable(rows)}\n`;
    case 'json':
      return json(rows);
    case 'jsonl':
      return toJsonLines(rows);
    case 'csv':
      return harmless(toCsv(COLUMNS, rows));
  }
}

function signed(value: number | null): string {
  return value !== null && value > 0 ? `+${score(value)}` : score(value);
}

function verdictOn({ difference, low, high, pairs, pairedBy }: Overall): string {
  const over = counted(pairs, pairedBy === 'task' ? 'Task' : 'paired attempt');
  const interval =
    low === null || high === null
      ? 'too few for an interval'
      : `95% interval ${signed(low)} to ${signed(high)}, which ${low > 0 || high < 0 ? 'excludes' : 'includes'} 0`;
  return `B - A is ${signed(difference)} over ${over}; ${interval}.`;
}

function comparisonTable({ a, b, overall }: Comparison, lines: readonly Line[]): string {
  const cells = lines.map((line) => [
    line.task,
    score(line.meanA),
    line.failedA,
    line.gradedA,
    score(line.meanB),
    line.failedB,
    line.gradedB,
    signed(line.difference),
  ]);
  const headings = ['TASK', 'MEAN A', 'FAULTS', 'GRADED', 'MEAN B', 'FAULTS', 'GRADED', 'B - A'];
  return [`A is ${a}, and B is ${b}.`, table(headings, cells), verdictOn(overall)].join('\n\n');
}

/** The flat formats end with a row for all the Tasks, which alone has the interval. */
export function formatComparison(comparison: Comparison, format: Format): string {
  const { tasks, overall, version } = comparison;
  const lines = [...tasks, { task: ALL_TASKS, ...overall }].map((line) => ({ ...line, version }));
  switch (format) {
    case 'table':
      return `${comparisonTable(comparison, lines)}\n`;
    case 'json':
      return json(comparison);
    case 'jsonl':
      return toJsonLines(lines);
    case 'csv':
      return toCsv(COMPARISON_COLUMNS, lines);
  }
}
