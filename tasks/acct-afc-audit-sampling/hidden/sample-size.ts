// Reads the sample-size calculation: each figure is beside its label, under it, or in the same sentence.
import { type Cell, cellText, type Finding, numberOf, type Part, type Rows, rowsOf } from 'rollyard/office';
import { SAMPLE_SIZE } from './population.ts';

interface Statement {
  label: string;
  numbers: number[];
}

const LONGEST_STATEMENT = 1000;
const MOST_STATEMENTS = 10_000;
const CONFIDENCE = /confiden/i;
const TOLERABLE_ERROR = /tolera|error|margin|precision|deviation/i;
const SIZE = /sample[\s-]size|\bn\b|required|minimum|rounded/i;
const VAGUE_SIZE = /sampl|size|result|answer/i;

interface SampleSize extends Finding {
  /** The least that it states, as a calculation often gives the figure before and after a correction. */
  stated: number | undefined;
}

export function checkSampleSize(parts: readonly Part[]): SampleSize {
  const statements = parts
    .values()
    .filter((part) =>
      part.blocks.flatMap(rowsOf).some((row) => row.some((cell) => mentions(cell, CONFIDENCE))),
    )
    .flatMap((part) => part.blocks)
    .flatMap((block) => statementsIn(rowsOf(block)))
    .take(MOST_STATEMENTS)
    .toArray();
  const numbersBy = (label: RegExp): number[] =>
    statements.flatMap((statement) => (label.test(statement.label) ? statement.numbers : []));
  const [stated] = [SIZE, VAGUE_SIZE].flatMap((label) =>
    numbersBy(label)
      .filter((size) => size >= SAMPLE_SIZE.least && size <= SAMPLE_SIZE.most)
      .sort((a, b) => a - b),
  );
  const missing = [
    !numbersBy(CONFIDENCE).some((level) => level === 0.9 || level === 90) && 'the 90% confidence level',
    !numbersBy(TOLERABLE_ERROR).some((rate) => rate === 0.1 || rate === 10) && 'the 10% tolerable error',
  ].filter(Boolean);
  if (stated === undefined)
    return { stated, value: 0, message: 'No calculation gives a sample size from 20 to 200.' };
  const message = missing.length > 0 ? `The calculation does not label ${missing.join(' or ')}.` : undefined;
  return { stated, value: 1 - missing.length / 3, message };
}

function mentions(cell: Cell, label: RegExp): boolean {
  return typeof cell === 'string' && label.test(cell.slice(0, LONGEST_STATEMENT));
}

function* statementsIn(rows: Rows): Generator<Statement> {
  for (const [line, row] of rows.entries()) {
    for (const [column, cell] of row.entries()) {
      if (![CONFIDENCE, TOLERABLE_ERROR, SIZE, VAGUE_SIZE].some((label) => mentions(cell, label))) continue;
      const near = [...row.slice(column, column + 5), rows[line + 1]?.[column] ?? null];
      yield { label: cellText(cell).slice(0, LONGEST_STATEMENT), numbers: near.flatMap(numbersIn) };
    }
  }
}

function numbersIn(cell: Cell): number[] {
  if (typeof cell !== 'string') return typeof cell === 'number' ? [cell] : [];
  const written = cell.slice(0, LONGEST_STATEMENT).match(/(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?(?: ?%)?/g) ?? [];
  return written.slice(0, 20).flatMap((text) => numberOf(text) ?? []);
}
