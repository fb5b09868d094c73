import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import * as z from 'zod';
import { connectSandbox, SandboxGone, SandboxHung, type Sandbox } from '../../../graders/sandbox/client.ts';
import { encodeFrame } from '../../../graders/sandbox/frames.ts';
import { MAX_REPLY_BYTES, type Step } from '../../../graders/sandbox/protocol.ts';
import { implement, serve, type Handler } from '../../../graders/sandbox/server.ts';
import { folderWith } from '../../support/folders.ts';

const double: Step<number, number> = {
  name: 'double',
  output: z.number(),
  limitMs: 60_000,
};
const doubling = implement(double, async (value) => value * 2);

const frameOf = (reply: object) => encodeFrame(JSON.stringify(reply));

let socketPath: string;
let sandbox: Sandbox;

beforeEach(() => {
  socketPath = `${folderWith()}/socket`;
});

afterEach(() => {
  jest.useRealTimers();
  sandbox.close();
});

describe('with a sound sandbox', () => {
  async function start(...handlers: Handler[]) {
    // The client comes first, as it may in a pod.
    const connecting = connectSandbox(socketPath);
    const served = serve(socketPath, handlers);
    sandbox = await connecting;
    return { served };
  }

  test('overlapping steps each get their own reply', async () => {
    await start(doubling);
    expect(await Promise.all([1, 2, 3].map((value) => sandbox.run(double, value)))).toEqual([2, 4, 6]);
  });

  test('files keep their names and bytes', async () => {
    const echo = { name: 'echo', output: z.unknown(), limitMs: 60_000 };
    await start(
      implement<any, any>(echo, async (files) =>
        [...files].map(([path, bytes]) => [path, bytes.toString('hex')]),
      ),
    );
    const files = new Map([
      ['__proto__', Buffer.from([0, 255, 10])],
      ['a\n"é\\', Buffer.alloc(0)],
    ]);
    expect(await sandbox.run(echo, files)).toEqual([
      ['__proto__', '00ff0a'],
      ['a\n"é\\', ''],
    ]);
  });

  test.each([
    ['throws', 'broken', 'broken failed: Error: no simulator'],
    ['does not exist', 'absent', 'absent failed: this sandbox has no such step'],
  ])('a step that %s is a fault, and later steps still run', async (_name, name, message) => {
    const broken = implement({ ...double, name: 'broken' }, () => Promise.reject(new Error('no simulator')));
    await start(doubling, broken);
    await expect(sandbox.run({ ...double, name }, 1)).rejects.toMatchObject({
      reason: 'GraderError',
      message,
    });
    expect(await sandbox.run(double, 1)).toBe(2);
  });

  test('nobody can connect after the first caller', async () => {
    await start(doubling);
    await sandbox.run(double, 1);
    await expect(once(connect(socketPath), 'connect')).rejects.toMatchObject({ code: 'ENOENT' });
  });

  test('serving ends when the caller leaves in the middle of a step', async () => {
    const begun = Promise.withResolvers<void>();
    const endless = implement(double, () => new Promise(() => begun.resolve()));
    const { served } = await start(endless);
    const running = sandbox.run(double, 1);
    await begun.promise;
    sandbox.close();
    await expect(running).rejects.toThrow(SandboxGone);
    await expect(served).resolves.toBeUndefined();
  });
});

describe('with a subverted sandbox', () => {
  async function start(respond: (socket: Socket) => void) {
    const server = createServer((socket) => {
      server.close();
      socket.on('error', () => {}).once('data', () => respond(socket));
    }).listen(socketPath);
    sandbox = await connectSandbox(socketPath);
  }

  test.each<[string, (socket: Socket) => void]>([
    ['a closed connection', (socket) => socket.destroy()],
    ['half a reply', (socket) => socket.end(frameOf({ ok: true, output: 2 }).subarray(0, 9))],
    ['a reply that is not JSON', (socket) => socket.write('\0\0\0\x01{')],
    ['a reply of the wrong shape', (socket) => socket.write(frameOf({ output: 2 }))],
    ['output of the wrong type', (socket) => socket.write(frameOf({ ok: true, output: '2' }))],
    [
      'an oversized reply',
      (socket) => socket.write(frameOf({ ok: true, output: 2, padding: ' '.repeat(MAX_REPLY_BYTES) })),
    ],
  ])('%s means that it is gone for good', async (_name, respond) => {
    await start(respond);
    expect(sandbox.connected).toBe(true);
    await expect(sandbox.run(double, 1)).rejects.toThrow(SandboxGone);
    expect(sandbox.connected).toBe(false);
    await expect(sandbox.run(double, 1)).rejects.toThrow(SandboxGone);
  });

  test('silence past the limit means that it hangs', async () => {
    await start(() => jest.advanceTimersByTime(2 * double.limitMs));
    jest.useFakeTimers({ doNotFake: ['nextTick'] });
    await expect(sandbox.run(double, 1)).rejects.toThrow(SandboxHung);
  });
});
