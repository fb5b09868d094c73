import { constants, deflateSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { ENCODING, u32 } from '../../../operator/api/rfb/wire.ts';
import { decodeZrle } from '../../../operator/api/rfb/zrle.ts';

const SCREEN = { width: 100, height: 100 };
const [A, B, C] = [1, 2, 3].map((red) => [red, 0, 0]) as [number[], number[], number[]];

function rectangle(width: number, height: number, tiles: number[]) {
  const packed = deflateSync(Buffer.from(tiles), { finishFlush: constants.Z_SYNC_FLUSH });
  const data = Buffer.from([...u32(packed.length), ...packed]);
  return { x: 0, y: 0, width, height, encoding: ENCODING.zrle, data };
}

const redsOf = (packed) =>
  decodeZrle(SCREEN, [packed])[0]!
    .data.filter((_byte, at) => at % 4 === 0)
    .join('');

test.each<[string, number, number, number[], string]>([
  ['raw', 2, 1, [0, ...A, ...B], '12'],
  ['solid, in two tiles', 65, 1, [1, ...A, 1, ...B], `${'1'.repeat(64)}2`],
  ['one bit a pixel', 3, 2, [2, ...A, ...B, 0b1010_0000, 0b0100_0000], '212121'],
  ['two bits a pixel', 5, 1, [3, ...A, ...B, ...C, 0b00_01_10_00, 0b1000_0000], '12313'],
  ['runs', 60, 5, [128, ...A, 255, 43, ...B, 0], `${'1'.repeat(299)}2`],
  ['runs from a palette', 4, 1, [130, ...A, ...B, 0x81, 2, 0], '2221'],
])('ZRLE: %s', (_name, width, height, tiles, want) => {
  expect(redsOf(rectangle(width, height, tiles))).toBe(want);
});

test.each([17, 127, 129])('ZRLE has no subencoding %d', (kind) => {
  expect(() => redsOf(rectangle(1, 1, [kind, ...Array(400).fill(0)]))).toThrow('unused subencoding');
});

test('any ZRLE gives the pixels that it claims, or an error', async () => {
  const side = fc.nat(100);
  const property = fc.property(
    side,
    side,
    fc.array(fc.nat(255), { size: 'large' }),
    (width, height, tiles) => {
      let outcome;
      try {
        outcome = decodeZrle(SCREEN, [rectangle(width, height, tiles)])[0]!.data.length;
      } catch (error) {
        outcome = (error as Error).message;
      }
      expect(String(outcome)).toMatch(
        new RegExp(`^${width * height * 4}$|middle of a tile|unused subencoding`),
      );
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('an update cannot cost more than a few screens', () => {
  expect(() => decodeZrle(SCREEN, Array(3).fill(rectangle(100, 100, [1, ...A])))).toThrow('larger than');
  expect(() => decodeZrle(SCREEN, [rectangle(1, 1, Array(100_000).fill(0))])).toThrow('larger than');
});
