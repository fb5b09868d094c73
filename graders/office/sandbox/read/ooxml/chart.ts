import { cellText, type Block, type Cell, type Rows } from '../../../document.ts';
import { Grid } from '../grid.ts';
import { isDateFormat, numberCell } from './numbers.ts';
import type { XmlPart } from './package.ts';
import { paragraphText } from './text.ts';
import { child, find, type Element } from './xml.ts';

/** The cells that a formula such as `Sales!$B$2:$B$9` names. */
export type Lookup = (reference: string) => Rows;

/** Without a workbook to look in, a chart shows the copy of its data that it carries. */
export function readChart(chart: XmlPart, lookup?: Lookup): Block {
  const values = (source: Element | undefined): Cell[] => {
    const [reference] = find(source, 'f');
    return lookup && reference ? flatten(lookup(reference.text)) : carried(source);
  };
  const label = (source: Element | undefined): string => paragraphText(source) || joined(values(source));

  const columns: Cell[][] = [];
  let lastCategories: string | undefined;
  for (const series of find(chart.root, 'ser')) {
    // Series usually share their categories, but each of a scatter chart's may have its own.
    const categories = values(child(series, 'cat') ?? child(series, 'xVal'));
    const signature = JSON.stringify(categories);
    if (columns.length === 0 || (categories.length > 0 && signature !== lastCategories)) {
      columns.push([null, ...categories]);
      lastCategories = signature;
    }
    const name = label(child(series, 'tx'));
    for (const source of find(series, 'val', 'yVal', 'bubbleSize', 'errBars')) {
      if (source.name !== 'errBars') columns.push([name, ...values(source)]);
    }
  }
  const grid = new Grid();
  columns.forEach((cells, column) => cells.forEach((cell, row) => grid.set(row, column, cell)));

  const labels = [
    ...find(chart.root, 'title', 'dLbl', 'trendlineLbl', 'dispUnitsLbl').map((owner) =>
      label(child(owner, 'tx')),
    ),
    ...find(chart.root, 'datalabelsRange').flatMap(values).map(cellText),
    ...find(chart.root, 'trendline').map((line) => child(line, 'name')?.text ?? ''),
    ...chart.related('chartUserShapes').flatMap(({ root }) => find(root, 'txBody').map(paragraphText)),
  ];
  return { kind: 'chart', labels: labels.filter(Boolean), rows: grid.toRows() };
}

function carried(source: Element | undefined): Cell[] {
  const literal = child(source, 'v') ?? child(source, 'txData', 'v');
  if (literal) return [literal.text];
  const isNumeric = find(source, 'numCache', 'numLit').length > 0;
  const isDate = isDateFormat(find(source, 'formatCode')[0]?.text);
  const levels = find(source, 'lvl').reverse();
  const grid = new Grid();
  (levels.length > 0 ? levels : [source]).forEach((level, column) => {
    for (const point of find(level, 'pt')) {
      const text = child(point, 'v')?.text ?? '';
      const isNumber = isNumeric && Number.isFinite(parseFloat(text));
      grid.set(
        Number(point.attributes['idx']),
        column,
        isNumber ? numberCell(parseFloat(text), isDate, false) : text,
      );
    }
  });
  return grid.toRows().map(levelled);
}

/** Data runs along its longer side. The shorter one holds the levels of a category, such as a year and a quarter. */
function flatten(rows: Rows): Cell[] {
  const [first = []] = rows;
  const points =
    first.length > rows.length ? first.map((_, column) => rows.map((row) => row[column] ?? null)) : rows;
  return points.map(levelled);
}

function levelled(levels: readonly Cell[]): Cell {
  return levels.length > 1 ? joined(levels) : (levels[0] ?? null);
}

function joined(cells: readonly Cell[]): string {
  return cells.map(cellText).filter(Boolean).join(' ');
}
