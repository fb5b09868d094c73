// A replay's format. Numbers are big-endian, and times are milliseconds since Ready.
//
//   header  "RYRP", u8 version, u8 cut, u16 width, u16 height, u32 duration
//   frames  u32 time, u32 length, an RFB FramebufferUpdate in PIXEL_FORMAT
//
// The first frame is the whole screen. All share ZRLE's one zlib stream, so they decode only in order.
import { FORMAT_VERSIONS, requireKnownVersion } from '../formats.ts';
import { u16, u32, utf8, type Size } from './wire.ts';

const MAGIC = utf8('RYRP');
const HEADER_BYTES = 14;
const FRAME_HEADER_BYTES = 8;

export interface Frame {
  atMs: number;
  update: Uint8Array;
}

export interface Summary extends Size {
  durationMs: number;
  /** The recording stopped before the rollout did. */
  cut: boolean;
}

export interface Replay extends Summary {
  frames: Frame[];
}

export class ReplayWriter {
  readonly #bytes: Uint8Array;
  #length = HEADER_BYTES;

  constructor(maxBytes: number) {
    // The kernel backs only the pages that get written.
    this.#bytes = new Uint8Array(maxBytes);
  }

  get empty(): boolean {
    return this.#length === HEADER_BYTES;
  }

  /** Whether the frame fitted. */
  append({ atMs, update }: Frame): boolean {
    const end = this.#length + FRAME_HEADER_BYTES + update.length;
    if (end > this.#bytes.length) return false;
    this.#bytes.set([...u32(atMs), ...u32(update.length)], this.#length);
    this.#bytes.set(update, this.#length + FRAME_HEADER_BYTES);
    this.#length = end;
    return true;
  }

  finish({ cut, width, height, durationMs }: Summary): Uint8Array {
    this.#bytes.set([
      ...MAGIC,
      FORMAT_VERSIONS.replay,
      Number(cut),
      ...u16(width),
      ...u16(height),
      ...u32(durationMs),
    ]);
    return this.#bytes.subarray(0, this.#length);
  }
}

export function parseReplay(bytes: Uint8Array): Replay {
  if (bytes.length < HEADER_BYTES || MAGIC.some((byte, index) => bytes[index] !== byte))
    throw new Error('This is not a replay.');
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  requireKnownVersion('replay', view.getUint8(4));

  const frames: Frame[] = [];
  for (let offset = HEADER_BYTES; offset < bytes.length;) {
    const start = offset + FRAME_HEADER_BYTES;
    const end = start > bytes.length ? Infinity : start + view.getUint32(offset + 4);
    if (end > bytes.length) throw new Error('The replay ends in the middle of a frame.');
    frames.push({ atMs: view.getUint32(offset), update: bytes.subarray(start, end) });
    offset = end;
  }
  return {
    cut: view.getUint8(5) !== 0,
    width: view.getUint16(6),
    height: view.getUint16(8),
    durationMs: view.getUint32(10),
    frames,
  };
}
