import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { viewOnly } from '../../../graders/sidecar/screen/view-only.ts';
import { setEncodings, u32, utf8 } from '../../../operator/api/rfb/wire.ts';
import { chunked, chunkSizes } from './fake-server.ts';

const HANDSHAKE = [...utf8('RFB 003.008\n'), 1, 1];

async function filtered(bytes: number[], sizes = [Infinity]): Promise<number[]> {
  return [...(await buffer(Readable.from(chunked(bytes, sizes)).pipe(viewOnly())))];
}

const bytes = (minLength: number, maxLength = minLength) => fc.array(fc.nat(255), { minLength, maxLength });
const fixed = (start: number[], rest: number) => bytes(rest).map((body) => [...start, ...body]);

const looking = fc.oneof(
  fixed([0], 19),
  fixed([3], 9),
  fixed([150], 9),
  fc.array(fc.integer({ min: -300, max: 300 })).map(setEncodings),
  bytes(0, 64).map((data) => [248, 0, 0, 0, ...u32(1), data.length, ...data]),
);
const acting = fc.oneof(
  fixed([4], 7),
  fixed([5], 5),
  fixed([250], 3),
  fixed([255, 0], 10),
  fixed([251, 0, 1, 0, 1, 0, 2, 0], 32),
  bytes(0, 99).map((text) => [6, 0, 0, 0, ...u32(text.length), ...text]),
  bytes(4, 99).map((extended) => [6, 0, 0, 0, ...u32(-extended.length), ...extended]),
);

test('forwards exactly the messages that only look, however the bytes are divided', async () => {
  const message = fc.oneof(
    looking.map((sent) => ({ sent, passed: sent })),
    acting.map((sent) => ({ sent, passed: [] })),
  );
  const property = fc.asyncProperty(fc.array(message), chunkSizes, async (messages, sizes) => {
    expect(await filtered([...HANDSHAKE, ...messages.flatMap(({ sent }) => sent)], sizes)).toEqual([
      ...HANDSHAKE,
      ...messages.flatMap(({ passed }) => passed),
    ]);
  });
  await fc.assert(property, { seed: 1 });
});

test('forwards no part of an unfinished message', async () => {
  const property = fc.asyncProperty(looking, fc.nat(), async (message, cut) => {
    expect(await filtered([...HANDSHAKE, ...message.slice(0, cut % message.length)])).toEqual(HANDSHAKE);
  });
  await fc.assert(property, { seed: 1 });
});

test.each([
  ['3', []],
  ['7', [1]],
  ['8', [1]],
])('a client of version 3.%s cannot have the desktop to itself', async (minor, security) => {
  const start = [...utf8(`RFB 003.00${minor}\n`), ...security];
  expect(await filtered([...start, 0])).toEqual([...start, 1]);
});

test.each(['003.005', '003.889', '004.001'])('version %s is 3.3, for the server too', async (version) => {
  expect(await filtered([...utf8(`RFB ${version}\n`), 0])).toEqual([...utf8('RFB 003.003\n'), 1]);
});

test('never lets the two ends agree on longer pointer events', async () => {
  expect(await filtered([...HANDSHAKE, ...setEncodings([16, -316, 0])])).toEqual([
    ...HANDSHAKE,
    ...setEncodings([16, 0]),
  ]);
});

test.each<[string, number[], string]>([
  ['another protocol', utf8('SSH-2.0-Open'), 'Expected RFB'],
  ['another security type', [...utf8('RFB 003.008\n'), 2], 'None'],
  ['an unknown message', [...HANDSHAKE, 7], 'Unknown'],
  ["QEMU's audio", [...HANDSHAKE, 255, 1], 'Unknown'],
  ['too many encodings', [...HANDSHAKE, 2, 0, 255, 255], 'at most'],
  ['a long fence', [...HANDSHAKE, 248, 0, 0, 0, ...u32(0), 65], 'at most'],
  ['a huge clipboard', [...HANDSHAKE, 6, 0, 0, 0, ...u32(2 ** 31)], 'at most'],
])('fails on %s', async (_name, sent, complaint) => {
  await expect(filtered(sent)).rejects.toThrow(complaint);
});
