import { expect, test } from '@jest/globals';
import { MiB } from '../../../operator/api/limits.ts';
import { hiddenExcess } from '../../../operator/api/script.ts';

test.each([
  ['script', 1024],
  ['verilog', 16],
])('the %s grader takes %d MiB of hidden files, and no byte more', (grader, mebibytes) => {
  expect(hiddenExcess(mebibytes * MiB, grader)).toBeUndefined();
  expect(hiddenExcess(mebibytes * MiB + 1, grader)).toContain(`the limit is ${mebibytes} MiB`);
});
