import { once } from 'node:events';
import { Duplex, PassThrough } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { SEVERED } from '../../../operator/api/gateway.ts';
import { HttpError } from '../../../operator/api/http.ts';
import { serveHud, type HudServer } from '../../../operator/hud/server.ts';
import { eventually } from '../../support/eventually.ts';
import { fakeBackend } from '../../support/hud-backend.ts';
import { HudClient } from '../../support/hud.ts';

let backend: ReturnType<typeof fakeBackend>;
let server: HudServer;
const connect = () => new HudClient(Number(new URL(server.url).port));
const line = (request: object) => `${JSON.stringify({ jsonrpc: '2.0', ...request })}\n`;
const START = line({ id: 1, method: 'tasks.start', params: { id: 'counter' } });

async function working() {
  const client = connect();
  const { session_id } = await client.hello();
  return { client, session_id, prompt: await client.start('counter') };
}

beforeEach(async () => {
  backend = fakeBackend();
  server = await serveHud(backend, { port: 0, capabilities: ['ssh', 'rfb'], parkSeconds: 600 });
});
afterEach(() => server.close());

test('30 sessions at once each reach their own Rollout', async () => {
  const sessions = await Promise.all(Array.from({ length: 30 }, working));
  const names = await Promise.all(
    sessions.map(async ({ client, prompt }) => {
      const [greeting] = await once(await client.tunnel('rfb/3.8'), 'data');
      const { rollout } = (await client.grade(prompt)).info;
      expect([prompt, String(greeting)]).toEqual([`Do ${rollout}.`, `${rollout} rfb:`]);
      expect(client.binding('ssh/2').name).toMatch(/^shell-[0-9a-f]{32}$/);
      return rollout;
    }),
  );
  expect(new Set(names).size).toBe(30);
  for (const { spec, status } of backend.made) expect(spec.answer).toBe(status.prompt);
});

test.each<[string, unknown, number]>([
  ['hello', { session_id: 'sess-0' }, -32600],
  ['tasks.grade', {}, -32600],
  ['tasks.pause', {}, -32601],
  ['tunnel.open', { capability: 'shell' }, -32601],
  ['hello', { session_id: 1 }, -32602],
  ['hello', [], -32602],
  ['tasks.start', { id: 1 }, -32602],
  ['tasks.start', { id: 'counter', args: [] }, -32602],
  ['tasks.start', { id: 'x'.repeat(65_400) }, -32602],
  ['tasks.start', { id: 'counter', args: { depth: 1 } }, -32000],
])('a session survives the error of %s, case %#', async (method, params, code) => {
  const client = connect();
  const greeting = await client.hello();
  await expect(client.call(method, params)).rejects.toMatchObject({ code });
  expect(await client.hello()).toEqual(greeting);
  expect(backend.made).toEqual([]);
});

test.each([
  ["a web page's POST", 'POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: text/plain\r\n\r\n\n'],
  ['a blank line', '\n'],
  ['a batch', '[{"id":1,"method":"hello"}]\n'],
  ['an endless id', line({ id: 'x'.repeat(65_000), method: 'hello' })],
])('%s closes the connection, and nothing behind it runs', async (_name, first) => {
  const client = connect();
  client.socket.write(first + START);
  await expect(client.reply()).rejects.toThrow('hung up');
  expect(backend.creations).toBe(0);
});

test('a request without an id runs unanswered', async () => {
  const client = connect();
  client.socket.write(line({ method: 'tasks.start', params: { id: 'counter' } }) + line({ method: 'oops' }));
  expect(await client.grade()).toMatchObject({ score: 1 });
});

test.each([
  [null, undefined],
  [{ total: 3 }, '{"total":3}'],
])('answer %# is submitted as text', async (answer, submitted) => {
  await (await working()).client.grade(answer);
  expect(backend.made[0].spec.answer).toBe(submitted);
});

test.each(['Failed', 'Cancelled'])('a %s Rollout is an error, and uses up the task', async (phase) => {
  backend.outcome = { phase, reason: 'Why', message: 'Because.' };
  const { client } = await working();
  await expect(client.grade()).rejects.toMatchObject({
    code: -32000,
    message: expect.stringContaining(phase),
  });
  await expect(client.grade()).rejects.toMatchObject({ code: -32600 });
});

test.each([
  ['Failed (StartTimeout)', { phase: 'Failed', reason: 'StartTimeout' }],
  ['does not fit in a frame', { prompt: '語'.repeat(30_000) }],
])('a start that ends with "%s" leaves no task', async (words, status) => {
  backend.readiness = Promise.resolve(status);
  const client = connect();
  await expect(client.start('counter')).rejects.toThrow(words);
  await expect(client.grade()).rejects.toMatchObject({ code: -32600 });
  expect(backend.cancelled()).toEqual([true]);
});

test('starting again, cancelling and saying bye each cancel a Rollout', async () => {
  const { client } = await working();
  await client.start('counter');
  expect(backend.cancelled()).toEqual([true, false]);
  for (const _ of [1, 2]) expect(await client.call('tasks.cancel')).toEqual({ cancelled: true });
  await client.start('counter');
  expect(await client.call('bye')).toEqual({ goodbye: true });
  await expect(client.reply()).rejects.toThrow('hung up');
  expect(backend.cancelled()).toEqual([true, true, true]);
});

test('a client that leaves while it waits for a pod gives the Rollout up', async () => {
  backend.readiness = new Promise(() => {});
  const client = connect();
  client.socket.write(START);
  await client.leave();
  expect(backend.cancelled()).toEqual([true]);
});

test('stopping cancels working, parked and half-created Rollouts', async () => {
  await working();
  await (await working()).client.leave();
  const creation = Promise.withResolvers<void>();
  backend.creation = creation.promise;
  connect().socket.write(START);
  await eventually(() => expect(backend.creations).toBe(3));
  const closing = server.close();
  setImmediate(creation.resolve);
  await closing;
  expect(backend.cancelled()).toEqual([true, true, true]);
});

test('a tunnel needs the exact name, and a task', async () => {
  const client = connect();
  await client.hello();
  await expect(client.tunnel('ssh/2')).rejects.toThrow('has no task');
  await client.start('counter');
  await expect(connect().call('tunnel.open', { capability: 1 })).rejects.toMatchObject({ code: -32602 });
  const stranger = connect();
  await expect(stranger.call('tunnel.open', { capability: 'shell' })).rejects.toMatchObject({ code: -32000 });
  await expect(stranger.reply()).rejects.toThrow('hung up');
  backend.tunnel = () => Promise.reject(new Error('No way through.'));
  await expect(client.tunnel('ssh/2')).rejects.toMatchObject({ code: -32000, message: 'No way through.' });
});

const refusing = (error: Error) => async (_pod, client) => {
  backend.tunnel = () => Promise.reject(error);
  await client.tunnel('ssh/2').catch(() => {});
};
test.each<[string, (pod: any, client: any) => unknown, boolean]>([
  ['the gateway breaks a tunnel', (pod) => pod.emit(SEVERED), false],
  ['and the agent connects again', (pod, client) => pod.emit(SEVERED) && client.tunnel('ssh/2'), true],
  ['the gateway refuses a tunnel', refusing(new Error('ECONNREFUSED')), false],
  ['the pod breaks one', (pod) => pod.destroy(), true],
  ['the pod refuses one', refusing(new HttpError(409, 'Too many.')), true],
])('is there a score if %s?', async (_name, happen, isScored) => {
  const { client } = await working();
  const pod = new PassThrough();
  backend.tunnel = async () => pod;
  await client.tunnel('ssh/2');
  await happen(pod, client);
  const grade = await client.grade('Done.').catch(() => undefined);
  expect([grade?.score, ...backend.cancelled()]).toEqual(isScored ? [1, false] : [undefined, true]);
});

test('a tunnel keeps the bytes behind its first line, answers after a half-close, and then ends', async () => {
  const tunnel = await (await working()).client.tunnel('ssh/2', 'early ');
  expect(await text(tunnel.end('late'))).toBe('rollout-0 ssh:early late');
});

test("a tunnel delivers all of the pod's last bytes", async () => {
  const readable = new PassThrough().end(Buffer.alloc(8_000_000));
  backend.tunnel = async () => Duplex.from({ readable, writable: new PassThrough() });
  expect((await buffer(await (await working()).client.tunnel('ssh/2'))).length).toBe(8_000_000);
});

test('a tunnel that fails at either end closes at the other', async () => {
  const { client } = await working();
  const pods: Duplex[] = [];
  backend.tunnel = async () => pods[pods.push(new PassThrough()) - 1]!;
  const [first, second] = [await client.tunnel('ssh/2'), await client.tunnel('ssh/2')];
  pods[0]!.destroy(new Error('Lost.'));
  expect(await text(first)).toBe('');
  second.resetAndDestroy();
  await eventually(() => expect(pods[1]!.destroyed).toBe(true));
});
