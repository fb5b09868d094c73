import { EventEmitter, once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { Duplex, Readable, Writable } from 'node:stream';
import * as fc from 'fast-check';
import { Peer } from '../../../operator/api/rfb/peer.ts';
import {
  areaBytes,
  CLIENT_MESSAGE,
  ENCODING,
  serverOpening,
  u16,
  u32,
  VERSION,
  type Area,
} from '../../../operator/api/rfb/wire.ts';

export const SCREEN = { x: 0, y: 0, width: 640, height: 640 };

export function update(area: Area, encoding: number, data: Uint8Array | number[]): Buffer {
  const header = [0, 0, ...u16(1), ...areaBytes(area), ...u32(encoding)];
  return Buffer.concat([Buffer.from(header), Buffer.from(data)]);
}

/** Ways for a network to divide bytes. */
export const chunkSizes = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });

export function chunked(bytes: number[], sizes: number[]): Buffer[] {
  const chunks: Buffer[] = [];
  for (let offset = 0; offset < bytes.length; offset += chunks.at(-1)!.length)
    chunks.push(Buffer.from(bytes.slice(offset, offset + sizes[chunks.length % sizes.length]!)));
  return chunks;
}

/** A connection whose other end says this, and hangs up. */
export function saying(chunks: Buffer[]): Duplex {
  return Duplex.from({
    readable: Readable.from(chunks, { objectMode: false }),
    writable: new Writable({ write: (_chunk, _encoding, done) => done() }),
  });
}

/** A screen of one colour, which like a real one holds back a request for changes until there are some. */
export class FakeServer {
  colour = [0, 0, 0];
  /** What it passes off as ZRLE, after the colour. The sidecar decodes none. */
  zrlePadding = 0;
  readonly keys: number[] = [];
  readonly waiting = new Map<Socket, () => void>();
  readonly sockets = new Set<Socket>();
  updates = 0;
  readonly #events = new EventEmitter();
  readonly server = createServer({ noDelay: true }, (socket) => {
    this.sockets.add(socket);
    socket.on('close', () => {
      this.sockets.delete(socket);
      this.#events.emit('change');
    });
    this.#serve(socket).catch(() => socket.destroy());
  });

  paint(colour: number[]): void {
    this.colour = colour;
    for (const answer of this.waiting.values()) answer();
  }

  /** Needs no timer, so it works while the clock is stopped. */
  async until(holds: () => boolean): Promise<void> {
    while (!holds()) await once(this.#events, 'change');
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  async #serve(socket: Socket): Promise<never> {
    const client = new Peer(socket);
    client.send(serverOpening(SCREEN));
    await client.skip(VERSION.length + 2 + 20); // The handshake, and SetPixelFormat.
    const encoding = (await client.read(8)).readInt32BE(4);
    let shown: number[] | undefined;

    const answer = (area: Area) => {
      this.waiting.delete(socket);
      this.updates++;
      shown = this.colour;
      socket.write(update(area, encoding, this.#encode(area, encoding)));
    };

    for (;;) {
      const type = await client.u8();
      if (type === CLIENT_MESSAGE.key) {
        const event = await client.read(7);
        if (event[0]) this.keys.push(event.readUInt32BE(3));
        continue;
      }
      const changesOnly = await client.u8();
      const [x, y] = [await client.u16(), await client.u16()];
      const area = { x, y, width: await client.u16(), height: await client.u16() };
      if (changesOnly && shown === this.colour) this.waiting.set(socket, () => answer(area));
      else answer(area);
      this.#events.emit('change');
    }
  }

  #encode({ width, height }: Area, encoding: number): Buffer {
    if (encoding === ENCODING.raw) return Buffer.alloc(width * height * 4, Buffer.from([...this.colour, 0]));
    const length = u32(this.zrlePadding + this.colour.length);
    return Buffer.concat([Buffer.from(length), Buffer.alloc(this.zrlePadding), Buffer.from(this.colour)]);
  }
}
