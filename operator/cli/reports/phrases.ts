import { shorten } from '../../api/status.ts';
import { harmless } from '../output.ts';

const MAX_QUOTE_LENGTH = 200;

/** One line, of bounded length, out of text that an agent may have written. */
export function oneLine(text: string): string {
  return shorten(harmless(text.replace(/\s+/g, ' ').trim()), MAX_QUOTE_LENGTH);
}

export function score(value: number | null | undefined): string {
  return value?.toFixed(3) ?? '-';
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}
