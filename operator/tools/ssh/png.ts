// A provider refuses a whole request for one bad image, which would let an agent fail its own Rollout.
// Decoders size their memory by what a file claims, so this checks one without decoding it.
import assert from 'node:assert/strict';
import { crc32, inflateSync } from 'node:zlib';

export const PNG_SIGNATURE = Buffer.from('\x89PNG\r\n\x1a\n', 'latin1');
/** Anthropic's limit in a request with many images. */
export const MAX_SIDE = 2_000;

const LAST_FILTER = 4;
const INDEXED = 3;
const COLOUR_TYPES: Record<number, { channels: number; depths: number[] }> = {
  0: { channels: 1, depths: [1, 2, 4, 8, 16] },
  2: { channels: 3, depths: [8, 16] },
  [INDEXED]: { channels: 1, depths: [1, 2, 4, 8] },
  4: { channels: 2, depths: [8, 16] },
  6: { channels: 4, depths: [8, 16] },
};
const CHUNK_ORDER = /^IHDR(PLTE)?(tRNS)?(IDAT)+IEND$/;
const NEEDED = new Set(['IHDR', 'PLTE', 'tRNS', 'IDAT', 'IEND']);

interface Chunk {
  type: string;
  data: Buffer;
  whole: Buffer;
}

export function isPng(bytes: Buffer): boolean {
  return PNG_SIGNATURE.equals(bytes.subarray(0, PNG_SIGNATURE.length));
}

/** The image without its metadata, which is not checked. */
export function requireViewable(png: Buffer): Buffer {
  try {
    const chunks = [...chunksOf(png)].filter(({ type }) => NEEDED.has(type));
    const paletteSize = check(chunks);
    const shown = chunks.map((chunk) => (chunk.type === 'PLTE' ? padded(chunk, paletteSize) : chunk.whole));
    return Buffer.concat([PNG_SIGNATURE, ...shown]);
  } catch (cause) {
    throw new Error(
      `This PNG cannot be shown. It must be intact, not interlaced, and at most ${MAX_SIDE} pixels a side.`,
      { cause },
    );
  }
}

function* chunksOf(png: Buffer): Generator<Chunk> {
  for (let start = PNG_SIGNATURE.length; start < png.length;) {
    const end = start + 8 + png.readUInt32BE(start);
    assert.equal(png.readUInt32BE(end), crc32(png.subarray(start + 4, end)));
    const type = png.toString('latin1', start + 4, start + 8);
    yield { type, data: png.subarray(start + 8, end), whole: png.subarray(start, end + 4) };
    start = end + 4;
  }
}

/** Only decoding would find a pixel past the palette's end, so each possible pixel gets a colour. */
function padded({ data }: Chunk, colours: number): Buffer {
  const whole = Buffer.alloc(12 + Math.max(data.length, 3 * colours));
  whole.writeUInt32BE(whole.length - 12);
  whole.write('PLTE', 4);
  data.copy(whole, 8);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** Gives the number of palette entries that its pixels could name. */
function check(chunks: Chunk[]): number {
  const dataOf = (wanted: string): Buffer =>
    Buffer.concat(chunks.filter(({ type }) => type === wanted).map(({ data }) => data));
  assert.match(chunks.map(({ type }) => type).join(''), CHUNK_ORDER);
  assert.ok(
    chunks.every(({ type, data }) => data.length > 0 || !['PLTE', 'tRNS'].includes(type)),
    'empty',
  );

  const header = dataOf('IHDR');
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  const [depth, colourType] = [header.readUInt8(8), header.readUInt8(9)];
  const format = COLOUR_TYPES[colourType];
  assert.ok(format !== undefined && format.depths.includes(depth), 'format');
  assert.ok(
    [width, height].every((side) => side > 0 && side <= MAX_SIDE),
    'size',
  );
  assert.equal(header.toString('hex', 10), '000000', 'compression, filtering and interlacing');
  const colours = dataOf('PLTE').length / 3;
  assert.ok(
    Number.isInteger(colours) && colours <= 256 && (colours > 0 || colourType !== INDEXED),
    'palette',
  );
  const transparency = dataOf('tRNS').length;
  assert.ok(
    colourType === INDEXED ? transparency <= colours : [0, 2 * format.channels].includes(transparency),
    'transparency',
  );

  const rowBytes = 1 + Math.ceil((width * format.channels * depth) / 8);
  const rows = inflateSync(dataOf('IDAT'), { maxOutputLength: rowBytes * height });
  assert.equal(rows.length, rowBytes * height);
  for (let row = 0; row < height; row++) assert.ok(rows.readUInt8(row * rowBytes) <= LAST_FILTER, 'filter');
  return colourType === INDEXED ? 2 ** depth : 0;
}
