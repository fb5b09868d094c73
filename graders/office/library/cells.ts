// Reads a cell by what it means, however it was typed.
import { type Cell, cellText } from '../document.ts';

/** Nothing longer is a number or a date, which also bounds the work of every pattern here. */
const LONGEST_FIGURE = 48;
/** Names and labels are compared by their start, since a merged range can repeat a huge text in every cell. */
const LONGEST_LABEL = 300;
const DAY_MS = 86_400_000;
const EXCEL_EPOCH_MS = Date.UTC(1899, 11, 30);
const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);

const CURRENCY = /\p{Sc}|\b(?:usd|eur|gbp)\b/giu;
const NUMBER = /^([+-]?)((?:\d{1,3}(?:,\d{3})+|\d*)(?:\.(\d*))?)(?:e([+-]?\d{1,3}))?(%?)$/i;
const TIME_OF_DAY = /[t\s]\d{1,2}:\d\d.*/;

/** Lower-case words with one space between them, and no punctuation but `%` and `#`: "Q3-2024 (%)" is "q3 2024 %". */
export function wordsOf(cell: Cell | undefined): string {
  if (cell === null || cell === undefined || cell === '') return '';
  const words = cellText(cell)
    .toLowerCase()
    .match(/[\p{L}\p{N}]{1,1000}|[%#]/gu);
  return words?.join(' ') ?? '';
}

/** Whether the phrase is in the cell as whole words, whatever the case and punctuation. */
export function hasPhrase(cell: Cell | undefined, phrase: string): boolean {
  return ` ${wordsOf(cell)} `.includes(` ${wordsOf(phrase)} `);
}

/** `wordsOf` a cell that holds a name or a label, at a cost that does not grow with its length. */
export function labelOf(cell: Cell | undefined): string {
  return wordsOf(cellText(cell).slice(0, LONGEST_LABEL));
}

/** True of an empty cell, and of stand-ins such as "-", "____", "n/a" and "TBC". */
export function isBlank(cell: Cell | undefined): boolean {
  if (typeof cell !== 'string') return cell === null || cell === undefined;
  return /^(?:na|tbc|tbd)?$/i.test(cell.slice(0, LONGEST_LABEL).replace(/[\p{P}\s]/gu, ''));
}

/** A key to look a record up by. 42, "0042", "#42" and "42.0" share one, as do "INV-7" and "inv 7". */
export function idOf(cell: Cell | undefined): string {
  const number = numberOf(cell);
  if (number !== undefined && Number.isSafeInteger(number)) return String(number);
  return squeezed(cell).replace(/^0+(?=\d)/, '');
}

/** Ignores case, spaces and punctuation. A blank matches nothing, not even another. */
export function sameText(cell: Cell | undefined, expected: Cell | undefined): boolean {
  const text = squeezed(cell);
  return text !== '' && text === squeezed(expected);
}

export function sameId(cell: Cell | undefined, expected: Cell | undefined): boolean {
  const id = idOf(cell);
  return id !== '' && id === idOf(expected);
}

/** Reads 1234, "1,234", "$1,234.50", "(12)" and "▼12" as -12, and "12.5%" as 0.125. */
export function numberOf(cell: Cell | undefined): number | undefined {
  return typeof cell === 'number' ? cell : writtenNumber(cell)?.value;
}

/** Whether the cell is within `tolerance` of the number. */
export function sameNumber(cell: Cell | undefined, expected: number, tolerance = 0.005): boolean {
  const number = numberOf(cell);
  return number !== undefined && Math.abs(number - expected) <= tolerance + Math.abs(expected) * 2e-15;
}

/** Whether the cell is the number, rounded to the decimals that the cell shows: "12.3%" is 0.12345, and so is 0.12. */
export function roundsTo(cell: Cell | undefined, expected: number): boolean {
  const written = writtenNumber(cell);
  return written !== undefined && sameNumber(written.value, expected, written.step / 2 + 1e-9);
}

/**
 * Each day, as "2025-07-03", that the cell can mean: a Date, an Excel serial number, or text such as "3 July 2025",
 * "Jul 3rd, 25" or "2025-07-03". "01/02/2025" has two readings, and a two-digit year has both centuries.
 */
export function datesOf(cell: Cell | undefined): string[] {
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? [] : [cell.toISOString().slice(0, 10)];
  const serial = numberOf(cell);
  if (serial !== undefined && serial >= 1 && serial < 100_000) {
    return datesOf(new Date(EXCEL_EPOCH_MS + Math.floor(serial) * DAY_MS));
  }
  const text = cellText(cell);
  return text.length > LONGEST_FIGURE || !/\d/.test(text)
    ? []
    : [...new Set(spelledDates(text.toLowerCase().trim()))];
}

/** Whether any reading of the cell is a reading of the expected date. */
export function sameDate(cell: Cell | undefined, expected: Cell | undefined): boolean {
  const days = datesOf(expected);
  return datesOf(cell).some((day) => days.includes(day));
}

/** A number or a date, even one typed as text. */
export function isFigure(cell: Cell | undefined): boolean {
  return numberOf(cell) !== undefined || datesOf(cell).length > 0;
}

/** A figure, or an id such as "INV-7", as opposed to words. */
export function isCode(cell: Cell | undefined): boolean {
  if (isFigure(cell)) return true;
  const text = cellText(cell).slice(0, LONGEST_LABEL).trim();
  return /\d/.test(text) && !/\s/.test(text);
}

function squeezed(cell: Cell | undefined): string {
  return labelOf(cell).replace(/[ #]/g, '');
}

/** `step` is the worth of the last digit that was written. */
function writtenNumber(cell: Cell | undefined): { value: number; step: number } | undefined {
  if (typeof cell !== 'number' && (typeof cell !== 'string' || cell.length > LONGEST_FIGURE))
    return undefined;
  if (!/\d/.test(String(cell)) || /[a-z]{4}/i.test(String(cell))) return undefined;
  const text = String(cell)
    .replace(CURRENCY, '')
    .replace(/(?<=\d)\s(?=\d{3}\b)/g, ',')
    .replace(/(?<!\d)\s|\s(?!\d)|^'/g, '')
    .replace(/[−–]/, '-')
    .replace(/^[▲↑]/, '')
    .replace(/^[▼↓]-?/, '-')
    .replace(/^\((.*)\)(%?)$/, '-$1$2');
  const [, sign, digits = '', decimals = '', exponent = '0', percent] = NUMBER.exec(text) ?? [];
  const power = Number(exponent) - (percent ? 2 : 0);
  const value = Number(`${sign}${digits.replaceAll(',', '')}e${power}`);
  return Number.isFinite(value) ? { value, step: 10 ** (power - decimals.length) } : undefined;
}

function spelledDates(text: string): string[] {
  const fields =
    text
      .replace(TIME_OF_DAY, '')
      .replace(/^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(?:st|nd|rd|th)\b|\bof\b/g, '')
      .replace(/^(\d{4})(\d\d)(\d\d)$/, '$1-$2-$3')
      .match(/\d+|[a-z]+/g) ?? [];
  if (fields.length !== 3) return [];
  const [first = '', second = '', third = ''] = fields;
  if (/^\d{4}$/.test(first)) return calendarDays(first, second, third);
  return [...calendarDays(third, first, second), ...calendarDays(third, second, first)];
}

function calendarDays(year: string, month: string, day: string): string[] {
  if (!/^(?:\d\d){1,2}$/.test(year) || !/^\d\d?$/.test(day)) return [];
  const monthIndex = /^\d\d?$/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => month.length >= 3 && name.startsWith(month));
  return (year.length === 2 ? [`19${year}`, `20${year}`] : [year])
    .map((fullYear) => new Date(Date.UTC(Number(fullYear), monthIndex, Number(day))))
    .filter((date) => date.getUTCMonth() === monthIndex)
    .flatMap(datesOf);
}
