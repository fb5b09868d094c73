// ZRLE, in PIXEL_FORMAT: https://www.rfc-editor.org/rfc/rfc6143#section-7.7.6
import { constants, inflateSync } from 'node:zlib';
import type { Rectangle } from './desktop.ts';
import { BYTES_PER_PIXEL, ENCODING, MAX_SCREENS_PER_UPDATE, type Size } from './wire.ts';

const TILE_SIDE = 64;
const LENGTH_BYTES = 4;
const RUNS = 0x80;
const MAX_PACKED_COLOURS = 16;
/** In a run's length, a byte that another follows. */
const LONGER = 0xff;
/** A run of one takes four bytes, and each tile has a header. */
const MAX_BYTES_PER_PIXEL = 5;

/** Makes raw rectangles of a connection's first update. Later ones would need its zlib stream. */
export function decodeZrle(screen: Size, rectangles: Rectangle[]): Rectangle[] {
  const maxPixels = screen.width * screen.height;
  const packed = rectangles.filter(({ encoding }) => encoding === ENCODING.zrle);
  if (packed.reduce((sum, { width, height }) => sum + width * height, 0) > MAX_SCREENS_PER_UPDATE * maxPixels)
    throw new Error('An update is larger than the screen.');
  const tiles = new Tiles(
    inflateSync(Buffer.concat(packed.map(({ data }) => data.subarray(LENGTH_BYTES))), {
      finishFlush: constants.Z_SYNC_FLUSH,
      maxOutputLength: maxPixels * MAX_BYTES_PER_PIXEL,
    }),
  );
  return rectangles.map((rectangle) =>
    rectangle.encoding === ENCODING.zrle
      ? { ...rectangle, encoding: ENCODING.raw, data: tiles.read(rectangle) }
      : rectangle,
  );
}

class Tiles {
  readonly #bytes: Buffer;
  readonly #tile = new Uint32Array(TILE_SIDE ** 2);
  #offset = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  read({ width, height }: Size): Buffer {
    const pixels = new Uint32Array(width * height);
    for (let top = 0; top < height; top += TILE_SIDE) {
      for (let left = 0; left < width; left += TILE_SIDE) {
        const [columns, rows] = [Math.min(TILE_SIDE, width - left), Math.min(TILE_SIDE, height - top)];
        const tile = this.#readTile(columns, rows);
        for (let row = 0; row < rows; row++)
          pixels.set(tile.subarray(row * columns, (row + 1) * columns), (top + row) * width + left);
      }
    }
    return Buffer.from(pixels.buffer, 0, pixels.length * BYTES_PER_PIXEL);
  }

  #readTile(columns: number, rows: number): Uint32Array {
    const tile = this.#tile.subarray(0, columns * rows);
    const kind = this.#u8();
    if ((kind > MAX_PACKED_COLOURS && kind < RUNS) || kind === RUNS + 1)
      throw new Error(`A tile has the unused subencoding ${kind}.`);
    const palette = Array.from({ length: kind & ~RUNS }, () => this.#pixel());
    if (kind & RUNS) this.#readRuns(tile, palette);
    else if (palette.length > 1) this.#readPacked(tile, columns, palette);
    else if (palette.length === 1) tile.fill(palette[0] ?? 0);
    else for (let at = 0; at < tile.length; at++) tile[at] = this.#pixel();
    return tile;
  }

  #readRuns(tile: Uint32Array, palette: number[]): void {
    for (let at = 0; at < tile.length;) {
      const index = palette.length > 0 ? this.#u8() : RUNS;
      const colour = palette.length > 0 ? (palette[index & ~RUNS] ?? 0) : this.#pixel();
      const end = at + (index & RUNS ? this.#runLength() : 1);
      tile.fill(colour, at, end);
      at = end;
    }
  }

  /** Each row starts on a new byte. */
  #readPacked(tile: Uint32Array, columns: number, palette: number[]): void {
    const bits = palette.length > 4 ? 4 : palette.length > 2 ? 2 : 1;
    for (let at = 0, byte = 0; at < tile.length; at++) {
      const used = ((at % columns) * bits) % 8;
      if (used === 0) byte = this.#u8();
      tile[at] = palette[((byte << used) & 0xff) >> (8 - bits)] ?? 0;
    }
  }

  #runLength(): number {
    for (let length = 1; ; length += LONGER) {
      const byte = this.#u8();
      if (byte !== LONGER) return length + byte;
    }
  }

  /** As a little-endian machine reads red, green, blue and a spare byte. */
  #pixel(): number {
    return this.#u8() | (this.#u8() << 8) | (this.#u8() << 16);
  }

  #u8(): number {
    const byte = this.#bytes[this.#offset++];
    if (byte === undefined) throw new Error('An update ends in the middle of a tile.');
    return byte;
  }
}
