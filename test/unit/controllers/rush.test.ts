import { expect, test } from '@jest/globals';
import { Rush } from '../../../operator/controllers/rush.ts';

const steady = Array.from({ length: 80 }, (_, index) => index * 50);

test.each<[string, number[], number, number]>([
  ['nothing waits before any claim', [], 0, 0],
  ['other work waits for a lull', [0, 50], 60, 90],
  ['and no longer', [0, 50], 150, 0],
  ['a steady load holds nothing back', steady, 3_950, 0],
  ['a rush after it does', [...steady, 5_000], 5_000, 100],
])('%s', (_name, claims, nowMs, want) => {
  const rush = new Rush();
  for (const atMs of claims) rush.noteClaim(atMs);
  expect(rush.remainingMs(nowMs)).toBe(want);
});
