import { digestOf } from '../api/digest.ts';

/** Hex digits that stand for a value, short enough for a name or a label. */
export function fingerprint(value: unknown, length = 16): string {
  return digestOf(JSON.stringify(value)).slice(-length);
}
