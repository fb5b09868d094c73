import { crc32, deflateSync } from 'node:zlib';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { PNG } from 'pngjs';
import { u32 } from '../../../operator/api/rfb/wire.ts';
import { PNG_SIGNATURE, requireViewable } from '../../../operator/tools/ssh/png.ts';

function png({ width = 1, colourType = 0, interlace = 0, rows = Buffer.alloc(1 + width), extra = {} }) {
  const IHDR = [...u32(width), ...u32(1), 8, colourType, 0, 0, interlace];
  const chunks = Object.entries({ IHDR, ...extra, IDAT: deflateSync(rows), IEND: [] }).map(([type, data]) => {
    const body = Buffer.from([...Buffer.from(type), ...data]);
    return Buffer.from([...u32(data.length), ...body, ...u32(crc32(body))]);
  });
  return Buffer.concat([PNG_SIGNATURE, ...chunks]);
}

test('a PNG is shown without its metadata', () => {
  expect(requireViewable(png({ width: 2000, extra: { zTXt: [1] } }))).toEqual(png({ width: 2000 }));
  const indexed = png({ colourType: 3, extra: { PLTE: [1, 2, 3], tRNS: [4] } });
  expect([...PNG.sync.read(requireViewable(indexed)).data]).toEqual([1, 2, 3, 4]);
});

test("a pixel past its palette's end is black", () => {
  const stray = png({ colourType: 3, rows: Buffer.from([0, 255]), extra: { PLTE: [1, 2, 3] } });
  expect([...PNG.sync.read(requireViewable(stray)).data]).toEqual([0, 0, 0, 255]);
});

test.each([
  ['too wide', png({ width: 2001 })],
  ['empty', png({ width: 0 })],
  ['interlaced', png({ interlace: 1 })],
  ['without its palette', png({ colourType: 3 })],
  ['transparent in no colour', png({ extra: { tRNS: [] } })],
  ['short of pixels', png({ rows: Buffer.alloc(1) })],
  ['larger than it says', png({ rows: Buffer.alloc(1_000_000) })],
  ['badly filtered', png({ rows: Buffer.from([5, 0]) })],
  ['cut short', png({}).subarray(0, -12)],
  ['corrupt', png({}).fill(7, 29, 30)],
])('a PNG that is %s is refused', (_name, bytes) => {
  expect(() => requireViewable(bytes)).toThrow('cannot be shown');
});

test('any PNG is refused, or is one that a strict decoder reads', async () => {
  const bytes = (maxLength: number) => fc.array(fc.nat(5), { maxLength });
  const CHANNELS = [1, 1, 3, 1, 2, 1, 4];
  const parts = fc.tuple(fc.integer({ min: 1, max: 2 }), fc.nat(6)).chain(([width, colourType]) => {
    // Most rows have the right length, or few images would get as far as the decoder.
    const length = 1 + width * CHANNELS[colourType]!;
    const fitting = fc.array(fc.nat(5), { minLength: length, maxLength: length });
    return fc.record({
      width: fc.constant(width),
      colourType: fc.constant(colourType),
      rows: fc.oneof({ weight: 4, arbitrary: fitting }, bytes(9)).map((row) => Buffer.from(row)),
      extra: fc.record({ PLTE: bytes(6), tRNS: bytes(4) }, { requiredKeys: [] }),
    });
  });
  let shown = 0;
  const property = fc.property(parts, (each) => {
    let viewable: Buffer;
    try {
      viewable = requireViewable(png(each));
    } catch (error: any) {
      return error.message.includes('cannot be shown');
    }
    shown++;
    return PNG.sync.read(viewable).width === each.width;
  });
  await fc.assert(property, { seed: 1, numRuns: 2_500 });
  expect(shown).toBeGreaterThan(80);
});
