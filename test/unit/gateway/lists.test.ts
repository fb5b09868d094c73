import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { page, paging } from '../../../operator/gateway/api/paging.ts';
import { at, metadata } from '../../support/objects.ts';

test('pages hold each object once, the newest first, even as others are deleted between them', async () => {
  const objects = fc.array(fc.nat(5)).map((times) =>
    times.map((seconds, index) => ({
      metadata: metadata(`r${index}`, { creationTimestamp: at(seconds) }),
    })),
  );
  const property = fc.property(objects, fc.integer({ min: 1, max: 4 }), (all, limit) => {
    const seen: any[] = [];
    let cursor: string | undefined;
    do {
      const { items, next } = page(
        all.filter((object) => object !== seen.at(-1)),
        { limit, cursor },
        (object) => object,
      );
      seen.push(...items);
      cursor = next;
    } while (cursor);
    const times = seen.map((object) => object.metadata.creationTimestamp);
    expect([seen.length, new Set(seen).size, times]).toEqual([
      all.length,
      all.length,
      times.toSorted((a, b) => b.localeCompare(a)),
    ]);
  });
  await fc.assert(property, { seed: 1 });
});

test('a page has at most 1,000 items', () => {
  expect(['1000', '1001'].map((limit) => paging.safeParse({ limit }).success)).toEqual([true, false]);
});
