// Finds the workbook's tables of indicators, and works out what each of their columns holds.
import {
  type Cell,
  type Column,
  columnsOf,
  type Document,
  type FieldColumn,
  findTables,
  matchColumns,
  numberOf,
  type Part,
  sameText,
  type Table,
} from 'rollyard/office';
import { keyColumn, noOf } from './key.ts';
import {
  agrees,
  FIELD_LABELS,
  givesValue,
  LABELS,
  type Field,
  type Indicator,
  type Population,
} from './population.ts';

export interface Entry {
  place: string;
  row: readonly Cell[];
  /** Blank in a table that does not give the population's `No`. */
  id: Cell;
  indicator: Indicator | undefined;
}

export interface Listing {
  part: Part;
  caption: Cell;
  fields: FieldColumn<Field>[];
  /** The columns that were added to the source's. */
  added: Column[];
  entries: Entry[];
}

export function findListings(workbook: Document, population: Population): Listing[] {
  const tables = findTables(workbook, { columns: LABELS, required: ['no'], otherwise: ['kri', 'country'] });
  return tables.map((table) => listingOf(table, population));
}

function listingOf(table: Table<string>, population: Population): Listing {
  const columns = columnsOf(table);
  const key = keyColumn(table, columns, population);
  const entries = table.records.map(({ place, row }) => {
    const id = (key && row[key.index]) ?? null;
    return { place, row, id, indicator: population.get(noOf(id) ?? NaN) };
  });
  const { fields, added } = matchColumns(
    columns.filter((column) => column !== key),
    entries,
    FIELD_LABELS,
    (cell, field, { indicator }) => indicator && identifies(cell, field, indicator),
  );
  return {
    part: table.part,
    caption: table.caption,
    fields,
    added,
    entries: entries.filter((entry) => !isRemark(entry, fields)),
  };
}

/** A line such as "68 | rows selected", or a numbered note, under a wide table. */
function isRemark({ row, indicator }: Entry, fields: Listing['fields']): boolean {
  if (fields.length <= 2) return false;
  if (indicator && fields.some(({ field, index }) => agrees(row[index], field, indicator))) return false;
  const stated = fields.filter(({ field, index }) => givesValue(row[index], field));
  const hasQuarter = stated.some(({ field }) => field === 'q3' || field === 'q2');
  return !hasQuarter && new Set(stated.map(({ index }) => row[index])).size === 1;
}

/** Stricter than `agrees`. A zero or unchanged value proves nothing, as other columns may well have it too. */
function identifies(cell: Cell | undefined, field: Field, indicator: Indicator): boolean | undefined {
  const { q2, q3, [field]: expected } = indicator;
  if (typeof expected === 'string') return sameText(cell, expected);
  return q2 === 0 || q3 === 0 || q2 === q3 ? undefined : numberOf(cell) === expected;
}
