// Helps a check script word and score its findings.
import { type Cell, cellText } from '../document.ts';
import type { Finding } from './contract.ts';

/** A check's value, with `fault` as its message if it falls short. */
export function finding(value: number | boolean, fault: string): Finding {
  return Number(value) === 1 ? { value } : { value, message: fault };
}

/** The start of a cell, for a message. */
export function quoted(cell: Cell | undefined): string {
  return `"${cellText(cell).slice(0, 60)}"`;
}

/** The share of the names that pass, with a message that lists the rest. */
export function shareOf(names: readonly string[], passes: (name: string) => boolean): Finding {
  const failed = names.filter((name) => !passes(name));
  return finding(1 - failed.length / Math.max(1, names.length), `Wrong or missing: ${failed.join(', ')}.`);
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
