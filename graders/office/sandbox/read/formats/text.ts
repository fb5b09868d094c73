import { parse } from 'csv-parse/sync';
import type { Part } from '../../../document.ts';
import { body, textBlock } from '../blocks.ts';
import { Grid } from '../grid.ts';
import { enforce } from '../limits.ts';

export function readText(content: Buffer): Part[] {
  const paragraphs = decode(content).split(/\n[ \t]*\n/);
  return body(paragraphs.flatMap((text) => textBlock('paragraph', text)));
}

/** Every cell stays text, since nothing in the file says that 007 is a number. */
export function readCsv(content: Buffer): Part[] {
  const grid = new Grid();
  let row = 0;
  const text = decode(content);
  parse(text, {
    delimiter: delimiterOf(text),
    relax_column_count: true,
    relax_quotes: true,
    on_record: (cells: string[]) => {
      cells.forEach((cell, column) => grid.set(row, column, cell));
      row++;
      return null;
    },
  });
  return body([{ kind: 'table', rows: grid.toRows() }]);
}

/** The one on most of the first lines, and on a tie the comma. csv-parse's own guess will even take a letter. */
function delimiterOf(text: string): string | undefined {
  const lines = text
    .slice(0, 10_000)
    .replace(/"[^"]*"/g, '')
    .split('\n');
  const linesWith = (delimiter: string): number => lines.filter((line) => line.includes(delimiter)).length;
  return [',', ';', '\t'].sort((a, b) => linesWith(b) - linesWith(a))[0];
}

function decode(content: Buffer): string {
  const text = new TextDecoder('utf-8', { fatal: true }).decode(content);
  enforce('characters', text.length);
  return text.replace(/\r\n?/g, '\n');
}
