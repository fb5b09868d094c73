import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { decodeFrames, encodeFrame } from '../../../graders/sandbox/frames.ts';

const decode = (chunks: Buffer[], maxBytes = 2 ** 20) =>
  Array.fromAsync(decodeFrames(Readable.from(chunks), maxBytes), String);

test('messages survive being cut into chunks of any size', async () => {
  const messages = fc.array(fc.string({ unit: 'binary' }));
  const property = fc.asyncProperty(messages, fc.integer({ min: 1, max: 64 }), async (sent, size) => {
    const bytes = Buffer.concat(sent.map(encodeFrame));
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    );
    expect(await decode(chunks)).toEqual(sent);
  });
  await fc.assert(property, { seed: 1 });
});

test('a message may fill the limit exactly', async () => {
  expect(await decode([encodeFrame('abc')], 3)).toEqual(['abc']);
});

test('a message that is cut short is never delivered', async () => {
  expect(await decode([encodeFrame('abc').subarray(0, -1)])).toEqual([]);
});

test('an oversized message is refused before its body arrives', async () => {
  await expect(decode([encodeFrame('abcd').subarray(0, 4)], 3)).rejects.toThrow('4 bytes, over 3');
});
