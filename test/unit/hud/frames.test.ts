import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { errorFrame, fits, readRequest, resultFrame } from '../../../operator/hud/frames.ts';
import { FRAME_LIMIT } from '../../support/hud.ts';

const seeded = { seed: 1, numRuns: 200 };
const cuts = fc.array(fc.nat(), { maxLength: 12 });

function inPieces(bytes: Buffer, at: number[] = []) {
  const ends = [0, ...at.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  const pieces = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
  return Readable.from(pieces, { objectMode: false, highWaterMark: 1 });
}

test('requests, and the raw bytes behind them, survive any cutting', async () => {
  const text = fc.string({ unit: 'binary' });
  const requests = fc.array(fc.record({ id: fc.nat(), method: text, params: fc.record({ text }) }));
  const property = fc.asyncProperty(requests, fc.uint8Array(), cuts, async (sent, raw, at) => {
    const lines = sent.map((request) => `${JSON.stringify(request)}\n`).join('');
    const stream = inPieces(Buffer.concat([Buffer.from(lines), raw]), at);
    for (const request of sent) expect(await readRequest(stream)).toEqual(request);
    expect([...(await buffer(stream))]).toEqual([...raw]);
  });
  await fc.assert(property, seeded);
});

test('noise gives a request or nothing, and never throws', async () => {
  const noise = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from([...bytes, 10])),
    fc.json().map((json) => Buffer.from(`${json}\n`)),
  );
  const property = fc.asyncProperty(noise, cuts, async (bytes, at) => {
    expect(typeof ((await readRequest(inPieces(bytes, at)))?.method ?? '')).toBe('string');
  });
  await fc.assert(property, seeded);
});

test('the limit counts bytes, without the newline', async () => {
  const lineOf = (bytes: number) => Buffer.from(`${'{"method":"é"}'.padEnd(bytes - 1)}\n`);
  const property = fc.asyncProperty(cuts, async (at) => {
    expect(await readRequest(inPieces(lineOf(FRAME_LIMIT), at))).toEqual({ method: 'é' });
    expect(await readRequest(inPieces(lineOf(FRAME_LIMIT + 1), at))).toBeUndefined();
  });
  await fc.assert(property, { ...seeded, numRuns: 20 });
});

test('an endless line is given up', async () => {
  const endless = new Readable({
    read() {
      this.push('x'.repeat(1000));
    },
  });
  expect(await readRequest(endless)).toBeUndefined();
});

test('the largest result and the longest error fit, with the longest id', async () => {
  const id = '\0'.repeat(128);
  const request = (await readRequest(inPieces(Buffer.from(`${JSON.stringify({ id })}\n`))))!;
  const result = { text: 'x'.repeat(63 * 1024 - '{"text":""}'.length) };
  expect([fits(result), fits({ text: `${result.text}x` })]).toEqual([true, false]);
  for (const frame of [resultFrame(request, result), errorFrame(request, new Error('\0'.repeat(1e5)))])
    expect(Buffer.byteLength(frame)).toBeLessThanOrEqual(FRAME_LIMIT);
});
