import addresses from 'exceljs/lib/utils/col-cache.js';
import type { Cell } from '../../../document.ts';
import { Grid } from '../grid.ts';
import { enforce } from '../limits.ts';
import type { XmlPart } from '../ooxml/package.ts';
import { child, find, type Element } from '../ooxml/xml.ts';
import type { CellDecoder } from './cells.ts';
import { area, clip, forEachCell, parseRange, type Range } from './ranges.ts';

interface Sheet {
  grid: Grid;
  /** All of the sheet's XML but its cells. */
  root: Element;
}

/** Thrown at the first formula, if there are no results to give it. */
export class NeedsRecalculation extends Error {}

/** Only formulas take their values from `results`, so a constant reads the same with or without them. */
export function readSheet(part: XmlPart, decode: CellDecoder, results: Grid | undefined): Sheet {
  const grid = new Grid();
  const arrays: Range[] = [];
  const root = scanCells(part, (cell, row, column) => {
    const formula = child(cell, 'f');
    if (!formula) return grid.set(row, column, decode(cell));
    if (!results) throw new NeedsRecalculation();
    grid.set(row, column, results.get(row, column));
    const { t: type, ref } = formula.attributes;
    if (ref && type !== 'shared') arrays.push(clip(parseRange(ref), results));
  });
  // The other cells of an array formula look like constants, but are cached results too.
  fill(grid, arrays, (_, row, column) => results?.get(row, column) ?? null);

  const merges = find(root, 'mergeCell')
    .map(({ attributes }) => clip(parseRange(attributes['ref'] ?? 'A1'), grid))
    .filter(({ top, left }) => grid.get(top, left) !== null);
  fill(grid, merges, ({ top, left }) => grid.get(top, left));
  return { grid, root };
}

/** The values as they are stored, for a sheet that LibreOffice has just written. */
export function readResults(part: XmlPart, decode: CellDecoder): Grid {
  const grid = new Grid();
  scanCells(part, (cell, row, column) => grid.set(row, column, decode(cell)));
  return grid;
}

/** Holds one row's XML at a time. A row or a cell that has no address follows the one before it. */
function scanCells(part: XmlPart, visit: (cell: Element, row: number, column: number) => void): Element {
  let row = -1;
  return part.parse(({ name, attributes, children }, parent) => {
    if (name !== 'row' || parent.name !== 'sheetData') return false;
    row = attributes['r'] ? Number(attributes['r']) - 1 : row + 1;
    let column = -1;
    for (const cell of children) {
      if (cell.name !== 'c') continue;
      const address = cell.attributes['r'];
      column = address ? (addresses.decodeAddress(address).col ?? 0) - 1 : column + 1;
      visit(cell, row, column);
    }
    return true;
  });
}

function fill(grid: Grid, ranges: Range[], value: (range: Range, row: number, column: number) => Cell): void {
  enforce(
    'cells',
    ranges.reduce((sum, range) => sum + area(range), 0),
  );
  for (const range of ranges)
    forEachCell(range, (row, column) => grid.set(row, column, value(range, row, column)));
}
