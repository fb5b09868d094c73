import { PassThrough } from 'node:stream';
import { expect, test } from '@jest/globals';
import { splice } from '../../../operator/api/streams.ts';

test.each([0, 1])('a tunnel whose end %d has already gone closes the other', (gone) => {
  const ends = [new PassThrough(), new PassThrough()] as const;
  ends[gone]!.destroy();
  splice(...ends);
  expect(ends.map(({ destroyed }) => destroyed)).toEqual([true, true]);
});
