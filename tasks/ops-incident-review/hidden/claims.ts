// Finds what the slides and the handout claim, without judging it.
import {
  answerIn,
  type Cell,
  cellText,
  type Document,
  findTables,
  headed,
  idsIn,
  mainRecords,
  type Rows,
} from 'rollyard/office';

type ServiceRow = Record<'service' | 'incidents' | 'downtime' | 'allowance', Cell>;
export type IncidentRow = Partial<Record<'service' | 'severity' | 'downtime' | 'cause', Cell>> & {
  id: string | undefined;
};

/** A label, and its value in each series. */
export interface Bar {
  label: Cell;
  values: number[];
}

export const firstNumber = (cell: Cell | undefined): number | undefined => answerIn(cell)?.value;

export function serviceRows(deck: Document): ServiceRow[] {
  const columns = {
    service: headed('service'),
    incidents: headed('number of incidents', 'incidents counted', 'incidents', 'incident count'),
    downtime: headed('total downtime', 'downtime'),
    allowance: headed('downtime allowance', 'allowance'),
  };
  return mainRecords(deck, { columns, required: ['service', 'incidents'] }).map(({ cells }) => cells);
}

/** The rows of each table that lists incidents. */
export function incidentTables(deck: Document): IncidentRow[][] {
  const columns = {
    id: /^(?:incident|ticket|id)(?: (?:its|id|no|number|ref|reference|#))*$/,
    service: headed('service'),
    severity: headed('severity', 'sev'),
    downtime: headed('downtime'),
    cause: headed('root cause', 'cause'),
  };
  return findTables(deck, { columns, required: ['id', 'downtime'] }).map(({ records }) =>
    // A merged cell repeats across its columns, as a note does.
    records.flatMap(({ cells }) => (cells.id === cells.service ? [] : [{ ...cells, id: soleId(cells.id) }])),
  );
}

/** A cell that is one word may spell its id in any way. */
export function soleId(cell: Cell): string | undefined {
  const [id, another] = idsIn(cell, 'INC');
  const digits = /^\s?[a-z#]{0,9}[\p{Pd}_]?(\d{3,9})\s?$|^inc (\d{3,9})$/iu.exec(cellText(cell));
  return digits ? `INC-${digits[1] ?? digits[2]}` : another ? undefined : id;
}

/** Each chart twice: a bar for each category, and then a bar for each series. */
export function chartsIn(deck: Document): Bar[][] {
  const blocks = deck.parts.flatMap((part) => part.blocks);
  return blocks.flatMap((block) => (block.kind === 'chart' ? barsOf(block.rows) : []));
}

function barsOf([names = [], ...rows]: Rows): Bar[][] {
  const categories = rows.map(([label = null, ...cells]) => ({
    label,
    values: cells.map((cell) => firstNumber(cell) ?? 0),
  }));
  const series = names.slice(1).map((label): Bar => ({ label, values: [] }));
  for (const { values } of categories) values.forEach((value, index) => series[index]?.values.push(value));
  return [categories, series];
}
