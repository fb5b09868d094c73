// Finds the workbook's rows of patients, and works out what each of their columns holds.
import {
  bestColumn,
  type Cell,
  type Column,
  columnsOf,
  type Document,
  findTables,
  idOf,
  matchColumns,
  type Part,
  type Table,
} from 'rollyard/office';
import { agrees, FIELD_LABELS, givesValue, LABELS, type Field, type Patient } from './patients.ts';

export interface Entry {
  part: Part;
  place: string;
  id: Cell;
  /** The patient who has that id. */
  patient: Patient | undefined;
  shown: Map<Field, Cell>;
  row: readonly Cell[];
  /** The table's columns that are not the request list's. */
  added: readonly Column[];
}

/** Any of these marks a table of patients, so that leaving out the id hides nothing. */
const ANCHORS = ['id', 'accession', 'birth'] as const;

export function findEntries(workbook: Document, patients: readonly Patient[]): Entry[] {
  const byId = new Map(patients.map((patient) => [patient.id, patient]));
  return ANCHORS.flatMap((anchor) =>
    findTables(workbook, { columns: LABELS, required: [anchor] })
      .filter(({ columns }) => ANCHORS.find((key) => key in columns) === anchor)
      .flatMap((table) => entriesOf(table, byId)),
  );
}

function entriesOf(table: Table<string>, byId: ReadonlyMap<string, Patient>): Entry[] {
  const columns = columnsOf(table);
  const key = bestColumn(columns, table.records, LABELS.id, (cell) => byId.has(idOf(cell)));
  const records = table.records.map(({ place, row }) => {
    const id = (key && row[key.index]) ?? null;
    return { place, row, id, patient: byId.get(idOf(id)) };
  });
  const { fields, added } = matchColumns(
    columns.filter((column) => column !== key),
    records,
    FIELD_LABELS,
    (cell, field, { patient }) => patient && agrees(cell, field, patient),
  );
  return records.map((record) => ({
    ...record,
    part: table.part,
    added,
    shown: new Map(
      fields
        .map(({ field, index }) => [field, record.row[index] ?? null] as const)
        .filter(([field, cell]) => givesValue(cell, field)),
    ),
  }));
}
