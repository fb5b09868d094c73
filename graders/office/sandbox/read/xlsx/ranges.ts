import addresses from 'exceljs/lib/utils/col-cache.js';
import type { Cell, Rows } from '../../../document.ts';
import type { Grid } from '../grid.ts';
import { enforce } from '../limits.ts';

/** A range that is no larger than this is taken at its word. */
const MODEST_AREA = 10_000;

/** From 0, and without `bottom` and `right` themselves. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Takes `B2`, `$B$2:$C$9`, `B:C` or `2:9`. */
export function parseRange(text: string): Range {
  const [from = '', to = from] = text.toUpperCase().split(':');
  const [first, last] = [addresses.decodeAddress(from), addresses.decodeAddress(to)];
  return {
    top: (first.row ?? 1) - 1,
    left: (first.col ?? 1) - 1,
    bottom: last.row ?? Infinity,
    right: last.col ?? Infinity,
  };
}

export function area({ top, left, bottom, right }: Range): number {
  return bottom > top && right > left ? (bottom - top) * (right - left) : 0;
}

/** A vast range, such as a whole column, ends where the sheet's values do. */
export function clip(range: Range, grid: Grid): Range {
  if (area(range) <= MODEST_AREA) return range;
  return { ...range, bottom: Math.min(range.bottom, grid.height), right: Math.min(range.right, grid.width) };
}

export function forEachCell(range: Range, visit: (row: number, column: number) => void): void {
  if (area(range) === 0) return;
  enforce('cells', area(range));
  for (let row = range.top; row < range.bottom; row++) {
    for (let column = range.left; column < range.right; column++) visit(row, column);
  }
}

/** One area of a reference: a sheet's name, quoted or not, and a range. */
const AREA = /(?:'((?:[^']|'')+)'|([^'!(),]+))!([$A-Z\d]+(?::[$A-Z\d]+)?)(?=[,)]|$)/gi;

/** The cells of a reference such as `'Q1 sales'!$B$2:$B$9`. Several areas make one column. */
export function lookUp(reference: string, gridOf: (sheet: string) => Grid | undefined): Rows {
  const areas = [...reference.matchAll(AREA)].map(([, quoted, bare = '', address = '']) => {
    const grid = gridOf(quoted?.replaceAll("''", "'") ?? bare);
    const rows: Cell[][] = [];
    if (!grid) return rows;
    const range = clip(parseRange(address), grid);
    forEachCell(range, (row, column) => (rows[row - range.top] ??= []).push(grid.get(row, column)));
    return rows;
  });
  return areas.length > 1 ? areas.flat(2).map((cell) => [cell]) : (areas[0] ?? []);
}
