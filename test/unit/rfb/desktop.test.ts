import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { Desktop } from '../../../operator/api/rfb/desktop.ts';
import { enterWithoutLogin } from '../../../operator/api/rfb/handshake.ts';
import { Peer } from '../../../operator/api/rfb/peer.ts';
import { capture } from '../../../operator/api/rfb/picture.ts';
import { ENCODING, serverOpening, u32, withLength, type Size } from '../../../operator/api/rfb/wire.ts';
import { chunked, chunkSizes, saying, update } from './fake-server.ts';

const SMALL = { x: 0, y: 0, width: 4, height: 3 };

async function joined(bytes: Iterable<number>, sizes = [Infinity], size: Size = SMALL): Promise<Desktop> {
  const server = new Peer(saying(chunked([...serverOpening(size), ...bytes], sizes)));
  await enterWithoutLogin(server);
  return Desktop.join(server, 'raw');
}

test('puts pixels in their place, past bells and clipboards, however the bytes are divided', async () => {
  const pixels = fc.uint8Array({ minLength: 16, maxLength: 16 });
  const property = fc.asyncProperty(pixels, fc.string(), chunkSizes, async (data, clipboard, sizes) => {
    const square = update({ x: 2, y: 1, width: 2, height: 2 }, ENCODING.raw, data);
    const picture = await capture(await joined([2, 3, 0, 0, 0, ...withLength(clipboard), ...square], sizes));
    expect(picture.pixelAt(2, 1)).toEqual([...data.subarray(0, 3)]);
    expect(picture.pixelAt(3, 2)).toEqual([...data.subarray(12, 15)]);
    expect(picture.pixelAt(1, 2)).toEqual([0, 0, 0]);
  });
  await fc.assert(property, { seed: 1 });
});

test('of two rectangles that overlap, the later shows', async () => {
  const screen = update(SMALL, ENCODING.raw, Buffer.alloc(48, 1));
  const cursor = update({ x: 0, y: 0, width: 1, height: 1 }, ENCODING.raw, Buffer.alloc(4, 2));
  const picture = await capture(await joined([...screen.with(3, 2), ...cursor.slice(4)]));
  expect([picture.pixelAt(0, 0)[0], picture.pixelAt(1, 0)[0]]).toEqual([2, 1]);
});

test('meets a damaged update with a picture or a complaint of its own', async () => {
  const intact = update(SMALL, ENCODING.raw, Buffer.alloc(48));
  const property = fc.asyncProperty(fc.nat(15), fc.nat(255), async (index, byte) => {
    const outcome = await capture(await joined(intact.with(index, byte))).then(() => 'a picture', String);
    expect(outcome).toMatch(/a picture|Unknown|off the screen|closed|not asked for/);
  });
  await fc.assert(property, { seed: 1 });
});

test.each<[string, Iterable<number>, string]>([
  ['a length beyond the screen', update(SMALL, ENCODING.zrle, u32(2 ** 32 - 1)), 'larger than the screen'],
  ['a rectangle off the screen', update({ ...SMALL, x: 1 }, ENCODING.raw, []), 'off the screen'],
  ['an unknown encoding', update(SMALL, 7, []), 'Unknown encoding 7'],
  ['an update that stops short', update(SMALL, ENCODING.raw, [1]), 'closed'],
])('refuses %s', async (_name, bytes, complaint) => {
  await expect((await joined(bytes)).nextUpdate()).rejects.toThrow(complaint);
});

test.each([0, 65_535])('refuses a screen with sides of %d', async (side) => {
  await expect(joined([], [Infinity], { width: side, height: side })).rejects.toThrow('Cannot use a screen');
});
