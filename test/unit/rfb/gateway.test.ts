import { once } from 'node:events';
import { connect, type Server } from 'node:net';
import { buffer, text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { pino } from 'pino';
import { digestOf } from '../../../operator/api/digest.ts';
import type { ObjectName } from '../../../operator/api/meta.ts';
import { u32, utf8, VERSION } from '../../../operator/api/rfb/wire.ts';
import type { Pods } from '../../../operator/gateway/pods.ts';
import { rfbServer } from '../../../operator/gateway/rfb.ts';
import { spliced, splices } from '../../support/damage.ts';
import { eventually } from '../../support/eventually.ts';
import { rollout } from '../../support/objects.ts';
import { connectViewer } from '../../support/rfb.ts';
import { listening } from '../listening.ts';
import { FakeServer } from './fake-server.ts';

const access = { tokenHash: digestOf('secret') };
const ROLLOUTS = new Map([
  ['ready', rollout('Ready', { access })],
  ['submitted', rollout('Ready', { access, submit: true })],
  ['tokenless', rollout('Ready')],
]);
const LOGIN = { user: 'ready.team', password: 'secret' };

let pod: FakeServer;
let gateway: Server;
let port: number;
let logged: object[];

beforeEach(async () => {
  pod = new FakeServer();
  const podPort = await listening(pod.server);
  const pods = {
    find: async ({ name, namespace }: ObjectName) => (namespace === 'team' ? ROLLOUTS.get(name) : undefined),
    dial: async () => connect(podPort, '127.0.0.1'),
  };
  logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  gateway = rfbServer(pods as unknown as Pods, log);
  port = await listening(gateway);
});

afterEach(() => {
  jest.useRealTimers();
  gateway.close();
  pod.close();
});

const dial = () => connect(port, '127.0.0.1');

test("a Rollout's token gives its screen and keyboard, until the viewer leaves", async () => {
  pod.paint([1, 2, 3]);
  const viewer = await connectViewer(dial(), LOGIN);
  viewer.type('a€\n');
  expect((await viewer.screenshot()).pixelAt(5, 5)).toEqual([1, 2, 3]);
  expect(pod.keys).toEqual([0x61, 0x10020ac, 0xff0d]);
  viewer.close();
  await eventually(() => expect(pod.sockets.size).toBe(0));
});

test.each([
  ['a wrong token', { password: 'guess' }],
  ['an oversized token', { password: 'x'.repeat(2000) }],
  ['an unknown Rollout', { user: 'missing.team' }],
  ['another namespace', { user: 'ready.other' }],
  ['a submitted Rollout', { user: 'submitted.team' }],
  ['a Rollout without a token', { user: 'tokenless.team', password: '' }],
])('refuses %s in the same words', async (_name, change) => {
  await expect(connectViewer(dial(), { ...LOGIN, ...change })).rejects.toThrow(/^Access denied/);
  expect(pod.sockets.size).toBe(0);
});

test.each([
  ['picks None', [...utf8(VERSION), 1]],
  ['picks TLS', [...utf8(VERSION), 19, 0, 2, ...u32(257)]],
])('tells a viewer that %s what to use', async (_name, bytes) => {
  const socket = dial();
  socket.write(Buffer.from(bytes));
  expect(await text(socket)).toContain('VeNCrypt Plain');
});

test.each([
  ['003.003', u32(0)],
  ['003.889', u32(0)],
  ['003.007', [0]],
])('gives a viewer of version %s the reason in a form that it reads', async (version, emptyOffer) => {
  const socket = dial();
  socket.write(`RFB ${version}\n`);
  const reply = await buffer(socket);
  const start = VERSION.length + emptyOffer.length + 4;
  expect([...reply.subarray(VERSION.length, start)]).toEqual([...emptyOffer, ...u32(reply.length - start)]);
  expect(String(reply.subarray(start))).toContain('VeNCrypt Plain over RFB 3.8');
});

test('a damaged login without the token ends, and never reaches the pod', async () => {
  const login = [...utf8(VERSION), 19, 0, 2, ...u32(256), ...u32(10), ...u32(5), ...utf8('ready.teamguess')];
  expect(await text(dial().end(Buffer.from(login)))).toContain('Access denied');
  let reached = 0;
  pod.server.on('connection', () => reached++);
  const property = fc.asyncProperty(splices, async (edits) => {
    expect(await text(dial().end(spliced(Buffer.from(login), edits)))).toContain(VERSION);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
  expect(reached).toBe(0);
});

test('says so, and logs the Rollout, when the pod does not answer', async () => {
  pod.close();
  await expect(connectViewer(dial(), LOGIN)).rejects.toThrow('does not answer');
  expect(logged).toMatchObject([{ rollout: 'lab/attempt' }]);
});

test('the login deadline ends a silent connection, and no other', async () => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate'] });
  const viewer = await connectViewer(dial(), LOGIN);
  const silent = dial();
  await once(silent, 'readable');
  jest.advanceTimersByTime(60_000);
  expect((await buffer(silent)).toString()).toBe(VERSION);
  expect((await viewer.screenshot()).pixelAt(0, 0)).toEqual([0, 0, 0]);
  viewer.close();
});
