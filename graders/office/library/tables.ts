// Finds tables by their headings, wherever and however they are laid out.
import { partsOf, type Block, type Cell, type Document, type Part, type Rows } from '../document.ts';
import { isBlank, isCode, isFigure, labelOf } from './cells.ts';
import { distinctValues, type Header, headersAt, namedCount, type TableSpec } from './headers.ts';

export interface TableRecord<Key extends string> {
  /** For messages: "Sample, row 12". */
  place: string;
  /** Null where the cell is empty, or the table has no such column. */
  cells: Record<Key, Cell>;
  /** Every cell, in step with the table's `headings`. */
  row: readonly Cell[];
}

export interface Table<Key extends string> {
  part: Part;
  /** The first cell of the row over the header, or of the row over that. */
  caption: Cell;
  /** As written, with a two-row header's rows joined. */
  headings: readonly string[];
  /** Where in `headings` each key was found. */
  columns: Partial<Record<Key, number>>;
  records: TableRecord<Key>[];
  /** Totals, notes, subheadings and the rows of any unrelated table underneath. */
  asides: TableRecord<Key>[];
}

interface OpenTable<Key extends string> {
  header: Header<Key>;
  table: Table<Key>;
  /** `gap` follows a blank row or a note, and `foreign` the header of some other table. */
  state: 'records' | 'gap' | 'foreign';
}

/** No real sheet has more tables side by side, and each one costs a look at every row. */
const MOST_ABREAST = 16;
const TOTAL = /^(?:grand |sub ?)?totals?\b|\b(?:sub)?totals?$/;

/**
 * Every table that has the required columns, on hidden parts too, in reading order. Titles, blank rows, column order
 * and position make no difference. A repeated header starts a new table.
 */
export function findTables<Key extends string>(source: Document | Part, spec: TableSpec<Key>): Table<Key>[] {
  return partsOf(source).flatMap((part) =>
    part.blocks.flatMap((block) => (block.kind === 'table' ? tablesIn(block.rows, part, spec) : [])),
  );
}

/** The records of all the tables that `findTables` finds. */
export function findRecords<Key extends string>(
  source: Document | Part,
  spec: TableSpec<Key>,
): TableRecord<Key>[] {
  return findTables(source, spec).flatMap((table) => table.records);
}

/** Any block as rows, so that one search covers cells and text alike. */
export function rowsOf(block: Block): Rows {
  return 'text' in block ? [[block.text]] : block.rows;
}

function tablesIn<Key extends string>(rows: Rows, part: Part, spec: TableSpec<Key>): Table<Key>[] {
  const keys = Object.keys(spec.columns) as Key[];
  const tables: Table<Key>[] = [];
  let open: OpenTable<Key>[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] ?? [];
    // Most rows are plainly records, and looking for headings in them would be most of the work.
    const headers = open.some(({ header }) => fills(row, header) && hasKeyFigure(row, header))
      ? []
      : headersAt(rows, index, spec)
          .slice(0, MOST_ABREAST)
          .filter((candidate) => !open.some(({ header }) => isRecord(row, candidate, header)));
    open = open.filter(({ header }) => !headers.some((other) => overlap(header, other)));
    for (const each of open) take(each, row, `${part.name}, row ${index + 1}`, keys);
    for (const header of headers) {
      const { headings, columns } = header;
      const table = {
        part,
        caption: captionOf(rows, index, header),
        headings,
        columns,
        records: [],
        asides: [],
      };
      tables.push(table);
      open = [...open.slice(1 - MOST_ABREAST), { header, table, state: 'records' }];
    }
    index += (headers[0]?.height ?? 1) - 1;
  }
  return tables;
}

function captionOf(rows: Rows, index: number, { start, end }: Header<string>): Cell {
  const above = [rows[index - 1], rows[index - 2]].flatMap((row) => row?.slice(start, end) ?? []);
  return above.find((cell) => !isBlank(cell)) ?? null;
}

/** Whether the table leaves no room in the row for another. */
function fills(row: readonly Cell[], { start, end }: Header<string>): boolean {
  return start === 0 && row.length <= end;
}

function hasKeyFigure(row: readonly Cell[], { start, columns, required }: Header<string>): boolean {
  return required.some((key) => isFigure(row[start + (columns[key] ?? 0)]));
}

function overlap(a: Header<string>, b: Header<string>): boolean {
  return firstNamed(a) < b.end && firstNamed(b) < a.end;
}

function firstNamed({ start, columns }: Header<string>): number {
  return start + Math.min(...Object.values(columns).map(Number));
}

/** A record's words can look like headings, as a flag of "No" does. Its figures give it away. */
function isRecord(row: readonly Cell[], candidate: Header<string>, header: Header<string>): boolean {
  if (!overlap(header, candidate)) return false;
  const namesLess = namedCount([candidate]) < namedCount([header]);
  return hasKeyFigure(row, header) || (namesLess && row.slice(header.start, header.end).some(isFigure));
}

function take<Key extends string>(
  open: OpenTable<Key>,
  whole: readonly Cell[],
  place: string,
  keys: readonly Key[],
): void {
  const { header, table } = open;
  const row = whole.slice(header.start, header.end);
  if (row.every(isBlank)) {
    if (open.state === 'records') open.state = 'gap';
    return;
  }
  const cells = {} as Record<Key, Cell>;
  for (const key of keys) {
    const column = header.columns[key];
    cells[key] = column === undefined ? null : (row[column] ?? null);
  }
  const record = { place, cells, row };
  open.state = stateAfter(open, record);
  (open.state === 'records' ? table.records : table.asides).push(record);
}

function stateAfter<Key extends string>(
  { header, table, state }: OpenTable<Key>,
  record: TableRecord<Key>,
): OpenTable<Key>['state'] {
  const previous = table.records.at(-1);
  if (state === 'foreign') return previous && resembles(record, previous) ? 'records' : 'foreign';
  const { row } = record;
  const isNote = table.headings.length > 1 && !row.some(isCode) && distinctValues(row) === 1;
  if (isNote || isTotal(record, header)) return 'gap';
  const lostFigures =
    state === 'gap' && !row.some(isFigure) && Object.values<Cell>(previous?.cells ?? {}).some(isFigure);
  return lostFigures ? 'foreign' : 'records';
}

/** "Total Cleaning Ltd" is a name if the rest of its row is filled in. */
function isTotal<Key extends string>({ row, cells }: TableRecord<Key>, { required }: Header<Key>): boolean {
  const first = row.find((cell) => !isBlank(cell));
  if (typeof first !== 'string') return false;
  const label = labelOf(first);
  if (!TOTAL.test(label)) return false;
  const isSparse = row.some((cell, column) => isBlank(cell) || cell === row[column - 1]);
  return (
    /^(?:grand |sub ?)?totals?$/.test(label) ||
    (isSparse && required.some((key) => isBlank(cells[key]) || cells[key] === first))
  );
}

/** Whether a row has figures and words where a record has them, and in most of its columns. */
function resembles({ cells }: TableRecord<string>, model: TableRecord<string>): boolean {
  const filled = Object.keys(cells).filter((key) => !isBlank(model.cells[key]));
  const shared = filled.filter((key) => !isBlank(cells[key]));
  return (
    2 * shared.length > filled.length &&
    shared.every((key) => isFigure(cells[key]) === isFigure(model.cells[key]))
  );
}
