// Damage for fuzzing a parser: most of a good input survives, so it gets past the first check.
import * as fc from 'fast-check';

export const place = fc.noBias(fc.nat());
export const splices = fc.array(
  fc.tuple(place, fc.nat(8), fc.constantFrom('', '0', '-1', '99999999999', 'A', '<', '\0')),
  {
    minLength: 1,
    maxLength: 3,
  },
);
export const spliced = (bytes: Uint8Array, edits: [number, number, string][]) =>
  edits.reduce((content, [at, length, insert]) => {
    const start = at % (content.length + 1);
    return Buffer.concat([content.subarray(0, start), Buffer.from(insert), content.subarray(start + length)]);
  }, Buffer.from(bytes));
