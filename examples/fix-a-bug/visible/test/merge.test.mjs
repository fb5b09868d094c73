import { deepEqual } from 'node:assert/strict';
import { test } from 'node:test';
import { merge } from '../src/merge.mjs';

await test('a booking inside another changes nothing', () => {
  deepEqual(
    merge([
      [1, 8],
      [2, 3],
    ]),
    [[1, 8]],
  );
});
