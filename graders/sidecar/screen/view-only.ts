import { Transform } from 'node:stream';
import { KiB } from '../../../operator/api/limits.ts';
import {
  CLIENT_MESSAGE,
  ENCODING,
  greetingOf,
  minorVersionOf,
  SECURITY,
  setEncodings,
  SHARED,
  utf8,
  VERSION,
} from '../../../operator/api/rfb/wire.ts';

const MAX_ENCODINGS = 256;
const MAX_FENCE_BYTES = 64;
const MAX_CLIPBOARD_BYTES = 256 * KiB;
const QEMU_KEY = 0;

/** Yields how many bytes it needs next, and is resumed with exactly those. */
type Parser<Result> = Generator<number, Result, Buffer>;

/** Filters all that a client sends to an RFB server, so that it can look and do nothing else. */
export function viewOnly(): Transform {
  let pending: Buffer = Buffer.alloc(0);
  const stream: Transform = new Transform({
    transform(chunk: Buffer, _encoding, done): void {
      pending = Buffer.concat([pending, chunk]);
      try {
        while (pending.length >= needed) {
          const field = pending.subarray(0, needed);
          pending = pending.subarray(needed);
          needed = parser.next(field).value;
        }
      } catch (error) {
        return done(error as Error);
      }
      done();
    },
  });
  const parser = connection((bytes) => stream.push(Uint8Array.from(bytes)));
  let needed = parser.next().value;
  return stream;
}

function* connection(forward: (bytes: Iterable<number>) => void): Parser<never> {
  const minor = minorVersionOf((yield VERSION.length).toString());
  // The server might take an unpublished version for another, and then read different messages than this does.
  forward(utf8(greetingOf(minor)));

  // In 3.3 the server alone picks the security type.
  if (minor > 3) {
    if ((yield* u8()) !== SECURITY.none) throw new Error('Expected the security type None.');
    forward([SECURITY.none]);
  }
  yield 1;
  forward([SHARED]);

  for (;;) {
    const harmless = yield* message(yield* u8());
    if (harmless) forward(harmless);
  }
}

/** Reads the rest of a message, and returns what to forward, if anything. */
function* message(type: number): Parser<number[] | void> {
  switch (type) {
    case CLIENT_MESSAGE.setPixelFormat:
      return [type, ...(yield 19)];
    case CLIENT_MESSAGE.requestUpdate:
    case CLIENT_MESSAGE.continuousUpdates:
      return [type, ...(yield 9)];
    case CLIENT_MESSAGE.fence: {
      const header = yield 8;
      return [type, ...header, ...(yield atMost(MAX_FENCE_BYTES, header.readUInt8(7)))];
    }
    case CLIENT_MESSAGE.setEncodings: {
      const count = atMost(MAX_ENCODINGS, (yield 3).readUInt16BE(1));
      const list = yield 4 * count;
      const encodings = Array.from({ length: count }, (_, index) => list.readInt32BE(4 * index));
      // With that one agreed, the length of a pointer event would vary.
      return setEncodings(encodings.filter((encoding) => encoding !== ENCODING.extendedMouseButtons));
    }
    default:
      yield yield* lengthToDrop(type);
  }
}

function* lengthToDrop(type: number): Parser<number> {
  switch (type) {
    case CLIENT_MESSAGE.key:
      return 7;
    case CLIENT_MESSAGE.pointer:
      return 5;
    case CLIENT_MESSAGE.power:
      return 3;
    case CLIENT_MESSAGE.cutText:
      // The extended clipboard negates its length.
      return atMost(MAX_CLIPBOARD_BYTES, Math.abs((yield 7).readInt32BE(3)));
    case CLIENT_MESSAGE.setDesktopSize:
      return 16 * (yield 7).readUInt8(5);
    case CLIENT_MESSAGE.qemu:
      if ((yield* u8()) === QEMU_KEY) return 10;
  }
  throw new Error(`Unknown RFB message ${type}.`);
}

function* u8(): Parser<number> {
  return (yield 1).readUInt8();
}

function atMost(limit: number, length: number): number {
  if (length > limit) throw new Error(`Expected a length of at most ${limit}, not ${length}.`);
  return length;
}
