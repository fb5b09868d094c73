import { constants } from 'node:zlib';
import { PNG } from 'pngjs';
import { contains, type Desktop, type Rectangle } from './desktop.ts';
import { BYTES_PER_PIXEL, ENCODING, type Area } from './wire.ts';

const OPAQUE = 0xff;

export type Colour = [red: number, green: number, blue: number];

/** The pixels of an area of the screen. What no rectangle covers is black. */
export class Picture {
  readonly #area: Area;
  readonly #pixels: Buffer;

  constructor(area: Area, rectangles: Rectangle[]) {
    this.#area = area;
    this.#pixels = Buffer.alloc(area.width * area.height * BYTES_PER_PIXEL);
    this.update(rectangles);
  }

  update(rectangles: Rectangle[]): this {
    for (const rectangle of rectangles) this.#draw(rectangle);
    return this;
  }

  pixelAt(x: number, y: number): Colour {
    const channel = (index: number): number => this.#pixels.readUInt8(this.#offsetOf(x, y) + index);
    return [channel(0), channel(1), channel(2)];
  }

  /** Tuned for speed, since a client is waiting for its reward. */
  toPng(): Buffer {
    const { width, height } = this.#area;
    const data = this.#pixels;
    for (let alpha = 3; alpha < data.length; alpha += BYTES_PER_PIXEL) data[alpha] = OPAQUE;
    return PNG.sync.write(Object.assign(new PNG(), { width, height, data }), {
      filterType: 0,
      deflateLevel: constants.Z_BEST_SPEED,
      deflateStrategy: constants.Z_DEFAULT_STRATEGY,
    });
  }

  #draw(rectangle: Rectangle): void {
    const { x, y, width, height, encoding, data } = rectangle;
    if (encoding !== ENCODING.raw || !contains(this.#area, rectangle))
      throw new Error('The server sent a rectangle that was not asked for.');
    const rowBytes = width * BYTES_PER_PIXEL;
    for (let row = 0; row < height; row++)
      data.copy(this.#pixels, this.#offsetOf(x, y + row), row * rowBytes, (row + 1) * rowBytes);
  }

  #offsetOf(x: number, y: number): number {
    return ((y - this.#area.y) * this.#area.width + x - this.#area.x) * BYTES_PER_PIXEL;
  }
}

/** For a desktop that was joined with the raw encoding. */
export async function capture(
  desktop: Desktop,
  what: 'all' | 'changes' = 'all',
  area: Area = desktop.screen,
): Promise<Picture> {
  desktop.request(what, area);
  return new Picture(area, await desktop.nextUpdate());
}
