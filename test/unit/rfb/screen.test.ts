import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { PNG } from 'pngjs';
import { connectScreen } from '../../../graders/sidecar/screen/screen.ts';
import { MiB } from '../../../operator/api/limits.ts';
import { parseReplay } from '../../../operator/api/rfb/replay.ts';
import { listening } from '../listening.ts';
import { FakeServer } from './fake-server.ts';

const RED = [200, 10, 20];
let fake: FakeServer;
let port: number;

beforeEach(async () => {
  // No deadline passes unless the test says so.
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate', 'performance'] });
  fake = new FakeServer();
  port = await listening(fake.server);
});

afterEach(() => {
  jest.useRealTimers();
  fake.close();
});

const clientIsWaiting = () => fake.until(() => fake.waiting.size === 1);

async function recording() {
  const screen = await connectScreen(port, { replay: true });
  screen.startRecording();
  await clientIsWaiting();
  return screen;
}

test('rejects while the server is not up', async () => {
  fake.close();
  await expect(connectScreen(port, { replay: true })).rejects.toThrow('closed');
});

test('is painted once the screen is no longer black', async () => {
  const screen = await connectScreen(port, { replay: false });
  const painted = screen.painted().then(() => fake.colour);
  await clientIsWaiting();
  fake.paint([0, 0, 1]);
  expect(await painted).toEqual([0, 0, 1]);
});

test('gives up on a screen that stays black', async () => {
  const screen = await connectScreen(port, { replay: false });
  const painted = screen.painted();
  jest.advanceTimersByTime(10_000);
  await expect(painted).rejects.toThrow('not painted in 10 s');
});

test('leaves the final screen as a PNG, and no replay if that is off', async () => {
  const screen = await connectScreen(port, { replay: false });
  screen.startRecording();
  fake.paint(RED);
  const { screenshot, replay } = await screen.finish();
  const { width, data } = PNG.sync.read(screenshot!);
  expect([width, ...data.subarray(-4)]).toEqual([640, ...RED, 255]);
  expect(replay).toBeUndefined();
});

test('shows what the last input did, while it settled', async () => {
  const screen = await connectScreen(port, { replay: false });
  const settled = fake.until(() => fake.updates > 0).then(() => fake.paint(RED));
  const { screenshot } = await screen.finish(settled);
  expect([...PNG.sync.read(screenshot!).data.subarray(-4)]).toEqual([...RED, 255]);
});

test('records from the first screen to the last, and disconnects', async () => {
  const screen = await recording();
  fake.paint(RED);
  const { frames, cut, durationMs } = parseReplay((await screen.finish()).replay!);
  const colours = frames.map(({ update }) => [...update.subarray(-3)]);
  expect([colours[0], colours.at(-1)]).toEqual([[0, 0, 0], RED]);
  expect({ cut, durationMs }).toEqual({ cut: false, durationMs: frames.at(-1)!.atMs });
  await fake.until(() => fake.sockets.size === 0);
});

test('a rollout that ends at once still has a frame', async () => {
  const screen = await connectScreen(port, { replay: true });
  screen.startRecording();
  expect(parseReplay((await screen.finish()).replay!).frames).toHaveLength(1);
});

test('cuts a replay at 16 MiB, and still takes the screenshot', async () => {
  fake.zrlePadding = 1.5 * MiB;
  const screen = await recording();
  for (let shade = 1; shade < 10; shade++) {
    fake.paint([shade, 0, 0]);
    await clientIsWaiting();
  }
  const { screenshot, replay } = await screen.finish();
  const { frames, cut } = parseReplay(replay!);
  expect({ frames: frames.length, cut }).toEqual({ frames: 10, cut: true });
  expect(screenshot).toBeDefined();
});

test.each<[string, () => void, number]>([
  ['dies', () => fake.close(), 0],
  ['talks nonsense', () => fake.sockets.forEach((socket) => socket.write('nonsense')), 0],
  ['hangs', () => fake.sockets.forEach((socket) => socket.cork()), 1_500],
])('keeps what it has when the server %s', async (_name, breakDown, patienceMs) => {
  const screen = await recording();
  breakDown();
  const finishing = screen.finish();
  await jest.advanceTimersByTimeAsync(patienceMs);
  const { screenshot, replay } = await finishing;
  expect(screenshot).toBeUndefined();
  expect(parseReplay(replay!)).toMatchObject({ cut: true, frames: [expect.anything()] });
});
