// The request list, and how each detail of a patient may be headed and written.
import {
  type Cell,
  cellText,
  datesOf,
  type Document,
  findRecords,
  hasPhrase,
  idOf,
  isBlank,
  labelOf,
  sameDate,
  sameId,
  sameText,
} from 'rollyard/office';

export const DETAILS = ['first', 'last', 'birth', 'accession', 'requested'] as const;
/** `name` is both names in one cell. */
export type Field = (typeof DETAILS)[number] | 'name' | 'lab';

export type Patient = Record<'id' | 'lab' | 'first' | 'last' | 'accession', string> &
  Record<'birth' | 'requested', Cell>;

function dated(label: string): RegExp {
  return new RegExp(`^(?:${label})(?: dob| (?:[mdy]{1,4} ?){3})?$`);
}

/** Each is matched whole: "Date received" and "Courier name" hold something else. */
export const FIELD_LABELS = {
  first: /^(?:(?:patient|pt)(?: s)? )?(?:name )?(?:(?:first|given)(?: ?name)?|forename)$/,
  last: /^(?:(?:patient|pt)(?: s)? )?(?:name )?(?:(?:last|family)(?: ?name)?|surname)$/,
  name: /^(?:patient|(?:patient(?: s)? )?(?:full )?name(?: last first| first last)?)$/,
  birth: dated('(?:patient )?(?:date of birth|birth ?date|d ?o ?b|born)'),
  accession: /^(?:path(?:ology)? )?acc(?:ession)?(?: #| no| number| id)?$/,
  requested: dated('(?:date (?:of )?)?request(?:ed)?(?: sent)?(?: date| on)?|date sent|sent(?: date| on)?'),
  lab: /^(?:pathology )?lab(?:oratory)?(?: name)?$/,
};
export const LABELS = {
  id: /^(?:(?:patient|pt) ?(?:id|identifier|no|number|#)|id|mrn)(?: no| number| #| mrn)?$/,
  ...FIELD_LABELS,
};

export function readPatients(source: Document): Patient[] {
  const text = (cell: Cell): string => cellText(cell).trim();
  return findRecords(source, { columns: LABELS, required: ['id', 'lab', ...DETAILS] }).map(({ cells }) => ({
    id: idOf(cells.id),
    lab: text(cells.lab),
    first: text(cells.first),
    last: text(cells.last),
    birth: cells.birth,
    accession: text(cells.accession),
    requested: cells.requested,
  }));
}

/** Whether the cell gives a value at all, right or wrong. */
export function givesValue(cell: Cell | undefined, field: Field): boolean {
  const words = labelOf(cell);
  // A day that no calendar has is still given as a date.
  if (field === 'birth' || field === 'requested')
    return datesOf(cell).length > 0 || /^\d+ \d+ \d{4}$/.test(words);
  const isRemark =
    words.split(' ').length > 4 || /^(?:unknown|missing|redacted|pending|none|not .*|see .*)$/.test(words);
  return !isBlank(cell) && !isRemark && !cellText(cell).trimEnd().endsWith(':');
}

export function agrees(cell: Cell | undefined, field: Field, patient: Patient): boolean {
  switch (field) {
    case 'birth':
    case 'requested':
      return sameDate(cell, patient[field]);
    case 'accession':
      return sameId(cell, patient.accession);
    case 'name':
      return hasPhrase(labelOf(cell), patient.first) && hasPhrase(labelOf(cell), patient.last);
    case 'lab':
      return namesLab(cell, patient.lab);
    case 'first':
    case 'last':
      return sameText(cell, patient[field]);
  }
}

/** "Testvale", "TestvalePath_July" and "Testvale Pathology" all name the same lab. */
export function namesLab(cell: Cell | undefined, lab: string): boolean {
  const squeezed = (words: string): string => words.replaceAll(' ', '');
  return squeezed(labelOf(cell)).includes(squeezed(labelOf(lab).replace(/ pathology$/, '')));
}
