// Reads memos, slides and handouts, where the answers sit in sentences.
import { blockText, cellText, partsOf, type Cell, type Document, type Part } from '../document.ts';
import { wordsOf } from './cells.ts';
import type { Findings, Work } from './contract.ts';

const SENTENCE_END =
  /\n|(?<=[.!?])(?<!\b(?:[Ee]xcl?|[Ii]ncl|ex|vs|[Rr]ef|[Nn]o|e\.g|i\.e)\.)\s(?=[\s|]{0,2}[A-Z])/;

/** About thirty pages. */
const MOST_CHARACTERS = 100_000;

/** What a reader is shown: the document without its hidden parts, comments and notes. */
export function shown(document: Document): Document {
  const parts = document.parts
    .filter((part) => !part.hidden)
    .map((part) => ({ ...part, blocks: part.blocks.filter((block) => block.kind !== 'note') }));
  return { ...document, parts };
}

/** All the text, with a line for each paragraph and each row of a table or a chart. */
export function textOf(source: Document | Part): string {
  return partsOf(source)
    .flatMap((part) => part.blocks.map(blockText))
    .join('\n');
}

/**
 * A zero for each check if a deliverable has over 100,000 characters, hidden ones included. Call it first, and say so
 * in the brief: a small file can unpack to more prose than a script has time to read.
 */
export function refuseOverlong({ deliverables }: Work, checks: readonly string[]): Findings | undefined {
  const overlong = deliverables.find((document) => textOf(document).length > MOST_CHARACTERS);
  if (!overlong) return undefined;
  const message = `${overlong.path} has over ${MOST_CHARACTERS.toLocaleString('en')} characters.`;
  return {
    checks: Object.fromEntries(checks.map((name) => [name, { value: 0, message }])),
    // Unread work must not escape the cap that reading it might have brought.
    inventions: [`${message} Its data could not be checked.`],
  };
}

/** Splits at the end of each line and each sentence. In a PDF, a sentence that wraps comes in pieces. */
export function sentencesOf(text: string): string[] {
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .filter(Boolean);
}

/** Counts as a word processor does, but for bullets and other lone marks. */
export function wordCount(text: string): number {
  return text.split(/\s/).filter((word) => /[\p{L}\d]/u.test(word)).length;
}

/** Those of the names that the text has as whole words, in any case. A footnote's mark may follow one. */
export function mentioned(text: Cell | undefined, names: readonly string[]): string[] {
  const words = ` ${wordsOf(text)}`;
  return names.filter((name) => wordsOf(name) && new RegExp(` ${wordsOf(name)}(?!\\p{L})`, 'u').test(words));
}

/** The distinct ids that are the prefix and three digits or more, each spelt as "INV-1042". */
export function idsIn(text: Cell | undefined, prefix: string): string[] {
  const pattern = new RegExp(String.raw`\b${wordsOf(prefix)}(?:\p{Pd}\s?)?(\d{3,20})\b`, 'giu');
  return [...new Set(Array.from(cellText(text).matchAll(pattern), ([, digits]) => `${prefix}-${digits}`))];
}

/**
 * What follows each use of a label: the rest of its sentence, or else the next one. Only the most deliberate uses
 * count: "Label:" at the start of a sentence, failing that anywhere, and failing that a start with no colon.
 */
export function labelled(text: string, label: string): string[] {
  const sentences = sentencesOf(text);
  const name = String.raw`${wordsOf(label).replaceAll(' ', String.raw`\s{1,3}`)}\b(?: ?\([^)]{1,30}\))?`;
  const start = String.raw`^\P{L}{0,8}`;
  for (const source of [`${start}${name} ?:`, `\\b${name} ?:`, `${start}${name}`]) {
    const pattern = new RegExp(source, 'iu');
    const answers = sentences.flatMap((sentence, index) => {
      const match = pattern.exec(sentence);
      if (!match) return [];
      return [sentence.slice(match.index + match[0].length).trim() || (sentences[index + 1] ?? '')];
    });
    if (answers.length > 0) return answers;
  }
  return [];
}
