// The source's rows, the headings that they may go under, and the brief's risk rules.
import {
  type Cell,
  cellText,
  type Document,
  findRecords,
  isBlank,
  labelOf,
  numberOf,
  roundsTo,
  sameText,
} from 'rollyard/office';

const NAMES = ['division', 'subDivision', 'country', 'entity', 'kri'] as const;
const QUARTERS = ['q3', 'q2'] as const;
export const FIELDS = [...NAMES, ...QUARTERS];
export type Field = (typeof FIELDS)[number];

export type Indicator = Record<(typeof NAMES)[number], string> &
  Record<'no' | 'q3' | 'q2', number> & {
    /** The risk rules that it meets. */
    rules: string[];
  };
export type Population = ReadonlyMap<number, Indicator>;

export const SAMPLE_SIZE = { least: 20, most: 200 };

function quarter(name: string): RegExp {
  const extra = '(?:kris?|values?|figure|amount|reported|actual|source|fy|(?:fy)?(?:20)?24)';
  return new RegExp(`^(?:${extra} ){0,3}(?:${name})(?: ${extra}){0,4}$`);
}

/** Each is matched whole: "High-risk country" and "Q3 vs Q2" hold something else. */
export const FIELD_LABELS = {
  division: /^(?:business )?div(?:ision)?(?: name)?$/,
  subDivision: /^sub ?div(?:ision)?(?: name)?$/,
  country: /^(?:country|jurisdiction)(?: name)?$/,
  entity: /^(?:legal )?entity(?: name)?$/,
  kri: /^(?:kris?|(?:key )?(?:risk )?indicators?|metric)(?: name| kri)?$/,
  q3: quarter('q3|quarter 3|current quarter'),
  q2: quarter('q2|quarter 2|(?:prior|previous) quarter'),
};
export const LABELS = {
  no: /^(?:\S+ ){0,2}(?:no|nr|num|number|id|ref|reference|row|item|index|#)(?: (?:in |from )?(?:source|population|original))?$/,
  ...FIELD_LABELS,
};

const LONGEST_NAME = 200;
const HIGH_RISK_COUNTRIES = ['Cayman Islands', 'Pakistan', 'UAE'];

export function readPopulation(source: Document): Population {
  const population = new Map<number, Indicator>();
  for (const { cells } of findRecords(source, { columns: LABELS, required: ['no', ...FIELDS] })) {
    const indicator = indicatorOf(cells);
    population.set(indicator.no, indicator);
  }
  return population;
}

function indicatorOf(cells: Record<Field | 'no', Cell>): Indicator {
  const text = (cell: Cell): string => cellText(cell).trim();
  const country = text(cells.country);
  const q3 = Number(cells.q3);
  const q2 = Number(cells.q2);
  return {
    no: Number(cells.no),
    division: text(cells.division),
    subDivision: text(cells.subDivision),
    country,
    entity: text(cells.entity),
    kri: text(cells.kri),
    q3,
    q2,
    rules: rulesMet(country, q3, q2),
  };
}

/** Whether the cell gives a value at all, right or wrong. */
export function givesValue(cell: Cell | undefined, field: Field): boolean {
  return field === 'q3' || field === 'q2' ? numberOf(cell) !== undefined : !isBlank(cell);
}

export function agrees(cell: Cell | undefined, field: Field, indicator: Indicator): boolean {
  const expected = indicator[field];
  if (cell === expected) return true;
  if (typeof expected === 'number') return roundsTo(cell, expected) || isRoundedOff(cell, expected);
  // A name may have a remark, or another name, after it: "UAE (high risk)", "Markets / Sales".
  const text = cellText(cell).slice(0, LONGEST_NAME);
  return (
    isSameName(labelOf(text), labelOf(expected)) ||
    text.split(/[(/|,:>]/).some((piece) => sameText(piece, expected)) ||
    text.split(/ [-–—] /).some((piece) => sameText(piece, expected))
  );
}

/** To the nearest thousand or million, with three figures or more left. */
function isRoundedOff(cell: Cell | undefined, expected: number): boolean {
  return [1e3, 1e6].some(
    (unit) => Math.abs(expected) >= 100 * unit && numberOf(cell) === Math.round(expected / unit) * unit,
  );
}

/** Allows "Cayman" for "Cayman Islands", "Retail Banking" for "Retail Bank", and "United Kingdom" for "UK". */
function isSameName(written: string, expected: string): boolean {
  const initials = (words: string): string => words.replace(/\bof /g, '').replace(/(\S)\S* ?/g, '$1');
  return (
    sameText(written, expected) ||
    written === `${expected}ing` ||
    (written.length >= 3 && ` ${expected}`.includes(` ${written}`)) ||
    (expected.includes(' ') && initials(expected) === written) ||
    (written.includes(' ') && expected.length <= 4 && expected.startsWith(initials(written)))
  );
}

function rulesMet(country: string, q3: number, q2: number): string[] {
  return [
    HIGH_RISK_COUNTRIES.includes(country) && 'high-risk country',
    (q3 === 0 || q2 === 0) && 'zero in a quarter',
    q2 !== 0 && 5 * Math.abs(q3 - q2) > Math.abs(q2) && 'moved over 20%',
  ].filter((rule) => rule !== false);
}

export function unitOf({ division, subDivision }: Indicator): string {
  return `${division} / ${subDivision}`;
}
