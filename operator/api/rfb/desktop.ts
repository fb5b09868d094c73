import type { Peer } from './peer.ts';
import {
  areaBytes,
  BYTES_PER_PIXEL,
  CLIENT_MESSAGE,
  ENCODING,
  MAX_SCREENS_PER_UPDATE,
  PIXEL_FORMAT,
  SERVER_MESSAGE,
  setEncodings,
  SHARED,
  u16,
  u32,
  type Area,
} from './wire.ts';

/** Memory follows the size of the screen, which is the server's to claim. */
const MAX_PIXELS = 1920 * 1200;

const ONE_PIXEL = { x: 0, y: 0, width: 1, height: 1 };

export interface Rectangle extends Area {
  encoding: number;
  /** As it was sent, with ZRLE's length in front. */
  data: Buffer;
}

/** A client's session after the handshake. It trusts no length that the server sends. */
export class Desktop {
  readonly screen: Area;
  readonly #server: Peer;

  private constructor(server: Peer, screen: Area) {
    this.#server = server;
    this.screen = screen;
  }

  static async join(server: Peer, encoding: keyof typeof ENCODING): Promise<Desktop> {
    server.send([SHARED]);
    const width = await server.u16();
    const height = await server.u16();
    const pixels = width * height;
    if (pixels === 0 || pixels > MAX_PIXELS) throw new Error(`Cannot use a screen of ${width}×${height}.`);
    await server.skip(PIXEL_FORMAT.length);
    await server.skip(await server.u32()); // The desktop's name.
    server.send([CLIENT_MESSAGE.setPixelFormat, 0, 0, 0, ...PIXEL_FORMAT]);
    server.send(setEncodings([ENCODING[encoding]]));
    return new Desktop(server, { x: 0, y: 0, width, height });
  }

  /** The server answers a request for `changes` only once there are some. */
  request(what: 'all' | 'changes', area: Area = this.screen): void {
    this.#server.send([CLIENT_MESSAGE.requestUpdate, Number(what === 'changes'), ...areaBytes(area)]);
  }

  /** Makes the server answer a request for changes even if there are none. */
  forceUpdate(): void {
    this.request('all', ONE_PIXEL);
  }

  /** Holds the keys down in order, and then lets them go. */
  press(...keysyms: number[]): void {
    const event = (down: number) => (keysym: number) => [CLIENT_MESSAGE.key, down, 0, 0, ...u32(keysym)];
    this.#server.send([...keysyms.flatMap(event(1)), ...keysyms.toReversed().flatMap(event(0))]);
  }

  /** Moves the pointer, and then presses and releases each `BUTTON` in turn. */
  click(x: number, y: number, ...buttons: number[]): void {
    const states = [0, ...buttons.flatMap((button) => [button, 0])];
    this.#server.send(states.flatMap((held) => [CLIENT_MESSAGE.pointer, held, ...u16(x), ...u16(y)]));
  }

  async nextUpdate(): Promise<Rectangle[]> {
    for (;;) {
      const type = await this.#server.u8();
      if (type === SERVER_MESSAGE.update) return this.#readRectangles();
      if (type === SERVER_MESSAGE.cutText) {
        await this.#server.skip(3);
        await this.#server.skip(await this.#server.u32());
      } else if (type !== SERVER_MESSAGE.bell) throw new Error(`Unknown RFB message ${type}.`);
    }
  }

  async #readRectangles(): Promise<Rectangle[]> {
    await this.#server.skip(1);
    const count = await this.#server.u16();
    const rectangles: Rectangle[] = [];
    let allowance = MAX_SCREENS_PER_UPDATE * this.screen.width * this.screen.height * BYTES_PER_PIXEL;
    while (rectangles.length < count) {
      const rectangle = await this.#readRectangle(allowance);
      allowance -= rectangle.data.length;
      rectangles.push(rectangle);
    }
    return rectangles;
  }

  async #readRectangle(maxBytes: number): Promise<Rectangle> {
    const header = await this.#server.read(12);
    const at = (offset: number): number => header.readUInt16BE(offset);
    const area = { x: at(0), y: at(2), width: at(4), height: at(6) };
    const encoding = header.readInt32BE(8);
    if (!contains(this.screen, area)) throw new Error('A rectangle is off the screen.');
    if (encoding !== ENCODING.raw && encoding !== ENCODING.zrle)
      throw new Error(`Unknown encoding ${encoding}.`);

    const prefix = encoding === ENCODING.zrle ? await this.#server.read(4) : undefined;
    const length = prefix?.readUInt32BE() ?? area.width * area.height * BYTES_PER_PIXEL;
    if (length > maxBytes) throw new Error('An update is larger than the screen.');
    const data = await this.#server.read(length);
    return { ...area, encoding, data: prefix ? Buffer.concat([prefix, data]) : data };
  }
}

/** Whether an update is the mere answer to `forceUpdate`. */
export function showsNoChange(rectangles: Rectangle[]): boolean {
  return rectangles.every((rectangle) => contains(ONE_PIXEL, rectangle));
}

export function contains(outer: Area, inner: Area): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}
