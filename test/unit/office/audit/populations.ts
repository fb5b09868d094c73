// The audit Task's inputs, and ways to build a deliverable from each.
import { join } from 'node:path';
import type { Cell, Part } from '../../../../graders/office/document.ts';
import check from '../../../../tasks/acct-afc-audit-sampling/hidden/check.ts';
import { AUDIT, inputFolders, rowsIn, scorer, sheet } from '../../../support/gdpval.ts';

type Row = any[];

const sources = await Promise.all(
  inputFolders(AUDIT.task).map(async ({ kind, inputs }) => ({
    kind,
    source: await rowsIn(join(inputs, AUDIT.source)),
  })),
);

export const change = (row: Row) => (row[7] === 0 ? 'n/a' : (row[6] - row[7]) / Math.abs(row[7]));
export const isRisky = (row: Row) =>
  ['Cayman Islands', 'Pakistan', 'UAE'].includes(row[3]) ||
  row[6] * row[7] === 0 ||
  Math.abs(Number(change(row))) > 0.2;
export const pick = (columns: number[]) => (row: Row) => columns.map((column) => row[column]);
export const SIZE = sheet('Sample Size', [
  ['Confidence level', 0.9],
  ['Tolerable error', 0.1],
  ['Sample size', 68],
]);

function workpapersOn(source: Cell[][]) {
  const grade = scorer(AUDIT.task, check, source);
  const [head, ...all] = source as [Row, ...Row[]];
  const risky = all.filter(isRisky);
  const sample = [...Map.groupBy(risky, (row) => row[2]).values()].flatMap((rows) => rows.slice(3, 9));
  const others = risky.filter((row) => !sample.includes(row)).filter((_, index) => index % 9 === 0);
  const moving = sample.find((row) => row[6] > 100 && row[7] > 100)!;

  const table = (rows: Row[], added: Record<string, (row: Row) => Cell> = {}): Row[] => [
    [...head, ...Object.keys(added)],
    ...rows.map((row) => [...row, ...Object.values(added).map((value) => value(row))]),
  ];
  const flag =
    (yes: Cell = 1, no: Cell = 0, rows = sample) =>
    (row: Row) =>
      rows.includes(row) ? yes : no;
  const flagged = table(all, { 'Change %': change, Selected: flag() });
  const unflagged = sheet('Variance', table(all, { 'Change %': change }));
  const variance = (rows: Row[]) => [SIZE, sheet('Variance', rows)];
  const withColumns = (added: Record<string, (row: Row) => Cell>) => variance(table(all, added));
  const listed = (rows: Row[], name = 'Sample') => [SIZE, unflagged, sheet(name, rows)];
  const plus = (...parts: Part[]) => [...variance(flagged), ...parts];
  const renamed = (headings: string[], rows = flagged) => [
    [...headings, ...rows[0]!.slice(headings.length)],
    ...rows.slice(1),
  ];
  const altered = (column: number, value: Cell, rows = flagged) =>
    rows.map((row) => (row[0] === moving[0] ? row.with(column, value) : row));
  const numbered = (heading: string, rows: Row[]) =>
    rows.map((row, index) => [index === 0 ? heading : index, ...row]);
  const divisions = [...Map.groupBy(all, (row) => row[1])];
  const largest = all.toSorted((a, b) => b[6] - a[6])[0]!;
  const madeUp = [9001, ...moving.slice(1, 6), 123, 45];

  return {
    source,
    head,
    all,
    grade,
    risky,
    sample,
    others,
    moving,
    table,
    flag,
    flagged,
    unflagged,
    variance,
    withColumns,
    listed,
    plus,
    renamed,
    altered,
    numbered,
    divisions,
    largest,
    madeUp,
  };
}

export const populations = sources.map(({ kind, source }) => ({ kind, ...workpapersOn(source) }));
