import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import { Store } from '../../../operator/gateway/store/store.ts';

const owner = { namespace: 'lab', kind: 'rollouts', id: 'uid-1' } as const;
const LARGE = 'x'.repeat(200_000);
const numbered = (count: number) => Array.from({ length: count }, (_, index) => `${index},`);

function storeWith(pieces: (string | Error | undefined)[]) {
  const opened: Readable[] = [];
  async function read(key: string) {
    const piece = pieces[Number(key.split('/').at(-1))];
    if (piece instanceof Error) throw piece;
    if (piece === undefined) return undefined;
    opened.push(Readable.from([Buffer.from(piece)]));
    return { size: piece.length, content: opened.at(-1)! };
  }
  return { store: new Store({ read } as any), opened };
}

test.each<[string, (string | undefined)[], string]>([
  ['no piece', [], ''],
  ['many pieces', numbered(100), numbered(100).join('')],
  ['large pieces among small ones', ['a', LARGE, 'b', 'c', LARGE, 'd'], `a${LARGE}bc${LARGE}d`],
  ['a gap', ['a', 'b', 'c', 'd', undefined, 'f', LARGE], 'abcd'],
])('a trace with %s is read in order, as far as it is whole', async (_name, pieces, want) => {
  const { store, opened } = storeWith(pieces);
  expect(await text(store.trace(owner))).toBe(want);
  expect(opened.filter(({ destroyed }) => !destroyed)).toEqual([]);
});

test('a reader that stalls keeps no later piece open', async () => {
  const { store, opened } = storeWith(['a', 'b', LARGE]);
  const trace = store.trace(owner);
  expect([String((await trace.next()).value), String((await trace.next()).value)]).toEqual(['a', 'b']);
  expect(opened.map(({ destroyed }) => destroyed)).toEqual([true, true, true]);
});

test('a piece that cannot be read does not pass for the end', async () => {
  const { store } = storeWith(['a', 'b', new Error('The bucket is away.')]);
  await expect(text(store.trace(owner))).rejects.toThrow('away');
});
