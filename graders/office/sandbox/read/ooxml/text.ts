// Paragraphs and tables, which WordprocessingML and DrawingML write in much the same way.
import type { Block } from '../../../document.ts';
import { Grid } from '../grid.ts';
import { enforce } from '../limits.ts';
import { child, find, isTrue, type Element } from './xml.ts';

const CHARACTERS = new Map([
  ['tab', '\t'],
  ['ptab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);

/** What tracked changes have taken out. */
export const DELETED = ['del', 'moveFrom'];
/** What floats in a paragraph, and is read apart from it. */
export const FLOATING = ['drawing', 'pict', 'object'];

/** The text of a paragraph, or of anything else that is made of runs. */
export function runText(parent: Element | undefined): string {
  return find(parent, 't', ...CHARACTERS.keys(), 'pPr', 'rPh', ...DELETED, ...FLOATING)
    .map(({ name, text }) => (name === 't' ? text : (CHARACTERS.get(name) ?? '')))
    .join('');
}

/** A line for each paragraph, but for those of a table inside. */
export function paragraphText(parent: Element | undefined): string {
  const paragraphs = find(parent, 'p', 'tbl').filter(({ name }) => name === 'p');
  return paragraphs.map(runText).join('\n').trim();
}

export function tableRows(table: Element): Element[] {
  return find(table, 'tr').filter((row) => !child(row, 'trPr', 'del'));
}

export function readTable(table: Element): Block {
  const grid = new Grid();
  tableRows(table).forEach((cells, row) => {
    let column = Number(child(cells, 'trPr', 'gridBefore')?.attributes['val'] ?? 0);
    for (const cell of find(cells, 'tc')) {
      const value = continues(cell, 'vMerge')
        ? grid.get(row - 1, column)
        : continues(cell, 'hMerge')
          ? grid.get(row, column - 1)
          : paragraphText(cell);
      // Only Word leaves out the cells that a wide one covers.
      const end = column + Number(child(cell, 'tcPr', 'gridSpan')?.attributes['val'] ?? 1);
      enforce('cells', end);
      while (column < end) grid.set(row, column++, value);
    }
  });
  return { kind: 'table', rows: grid.toRows() };
}

function continues(cell: Element, merge: 'vMerge' | 'hMerge'): boolean {
  const mark = child(cell, 'tcPr', merge);
  return mark ? mark.attributes['val'] !== 'restart' : isTrue(cell.attributes[merge]);
}
