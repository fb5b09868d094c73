import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseReplay, ReplayWriter } from '../../../operator/api/rfb/replay.ts';

const SUMMARY = { width: 1280, height: 800, durationMs: 513, cut: true };
// prettier-ignore
const VERSION_1 = Uint8Array.of(
  0x52, 0x59, 0x52, 0x50, 1, 1, 5, 0, 3, 32, 0, 0, 2, 1,
  0, 0, 0, 200, 0, 0, 0, 2, 7, 9,
);

test('reads the documented layout', () => {
  expect(parseReplay(VERSION_1)).toEqual({
    ...SUMMARY,
    frames: [{ atMs: 200, update: Uint8Array.of(7, 9) }],
  });
});

test('reads back every frame that fitted, within the cap', async () => {
  const frames = fc.array(fc.record({ atMs: fc.nat(), update: fc.uint8Array() }));
  const property = fc.asyncProperty(frames, fc.integer({ min: 14, max: 200 }), async (offered, cap) => {
    const writer = new ReplayWriter(cap);
    const fitted = offered.filter((frame) => writer.append(frame));
    const bytes = writer.finish(SUMMARY);
    expect(bytes.length).toBeLessThanOrEqual(cap);
    expect(parseReplay(bytes)).toEqual({ ...SUMMARY, frames: fitted });
  });
  await fc.assert(property, { seed: 1 });
});

test.each<[string, Uint8Array, string]>([
  ['another file', VERSION_1.with(0, 0), 'not a replay'],
  ['a later version', VERSION_1.with(4, 2), 'version 2'],
  ["half of a frame's header", VERSION_1.slice(0, 18), 'middle of a frame'],
  ['half of a frame', VERSION_1.slice(0, -1), 'middle of a frame'],
])('refuses %s', (_name, bytes, complaint) => {
  expect(() => parseReplay(bytes)).toThrow(complaint);
});
