// What the readers make of a file, and what check scripts and the judge are given.

export const FORMATS = ['xlsx', 'docx', 'pptx', 'pdf', 'txt', 'md', 'csv'] as const;
export type Format = (typeof FORMATS)[number];

/** A formula's cell holds its recalculated result, or an error as text. Dates are in UTC, and a blank is null. */
export type Cell = string | number | boolean | Date | null;

/** Rows may be shorter than their neighbours. Each cell of a merged range repeats its value. */
export type Rows = readonly (readonly Cell[])[];

export type TextKind = 'heading' | 'paragraph' | 'textBox' | 'note' | 'margin';

export type Block =
  /** A `note` is a comment, a footnote or a speaker's note. A `margin` is a page's header or footer. */
  | { kind: TextKind; text: string }
  /** A sheet's cells are one table, whose `rows[0][0]` is A1. */
  | { kind: 'table'; rows: Rows }
  /** `labels` has the title, the axes' titles and any other text. `rows` has the series' names, then a row for each category. */
  | { kind: 'chart'; labels: readonly string[]; rows: Rows };

/** A sheet, a slide, a PDF's page, or the whole body of any other file. */
export interface Part {
  /** A sheet's own name, or else "Slide 2", "Page 3" or "Body". */
  name: string;
  /** A hidden sheet or slide. */
  hidden: boolean;
  /** In reading order. */
  blocks: readonly Block[];
}

export interface Document {
  /** Relative to /workspace. */
  path: string;
  format: Format;
  parts: readonly Part[];
}

export function formatOf(path: string): Format | undefined {
  return FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`));
}

export function partsOf(source: Document | Part): readonly Part[] {
  return 'parts' in source ? source.parts : [source];
}

export function cellText(cell: Cell | undefined): string {
  if (!(cell instanceof Date)) return String(cell ?? '');
  // A spreadsheet's time of day falls on its day zero.
  return cell
    .toISOString()
    .replace(/(T00:00:00)?\.\d+Z$/, '')
    .replace(/^1899-12-3[01]T/, '');
}

/** A table is a line for each row that has anything in it. */
export function blockText(block: Block): string {
  if ('text' in block) return block.text;
  const lines = block.rows
    .map((row) => row.slice(0, row.findLastIndex((cell) => cell !== null) + 1))
    .filter((row) => row.length > 0)
    .map((row) => row.map(cellText).join(' | '));
  return [...(block.kind === 'chart' ? block.labels : []), ...lines].join('\n');
}
