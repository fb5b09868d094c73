// The real gateway, under its memory limit, is given more than it takes.
import { Readable } from 'node:stream';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { digestOf } from '../../operator/api/digest.ts';
import { filesOf } from '../../operator/api/gateway.ts';
import { MAX_BLOB_BYTES, MAX_CONNECTIONS_PER_ROLLOUT, MiB } from '../../operator/api/limits.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { exec, logIn } from '../../operator/tools/ssh/connection.ts';
import { call } from '../support/api.ts';
import { write } from '../support/rollouts.ts';
import { kube, site } from '../support/site.ts';

async function gatewayContainer() {
  const labelSelector = 'app.kubernetes.io/component=gateway';
  const { items } = await kube.list(PODS, { namespace: site.system, labelSelector });
  return items[0]!.status!.containerStatuses![0]!.state;
}

const TOKEN = 'the-token-of-an-agent';

let rollout, before;
beforeAll(async () => {
  [rollout, before] = await Promise.all([
    site.start({ access: { tokenHash: digestOf(TOKEN) } }),
    gatewayContainer(),
  ]);
});
afterEach(async () => expect(await gatewayContainer()).toEqual(before));
afterAll(() => site.tidy());

const post = (route: string, body: object, token?: string) =>
  call(`/rollouts/${rollout.metadata.name}/${route}`, { body, token });

test('an upload', async () => {
  const chunks = Array(MAX_BLOB_BYTES / MiB).fill(Buffer.alloc(MiB));
  const owner = filesOf({ namespace: site.namespace, name: 'large' });
  await expect(
    site.gateway.upload(owner, digestOf(''), Readable.from([...chunks, Buffer.alloc(1)])),
  ).rejects.toMatchObject({ status: 413, message: 'A file may take at most 256 MiB.' });
});

test('a command', async () => {
  expect(await post('exec', { command: 'x'.repeat(101 * 1024) })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('100 KiB') },
  });
});

test("a command's time", async () => {
  expect(await post('exec', { command: 'true', timeoutSeconds: 86_401 })).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining('86400') },
  });
});

test("the output of an agent's command", async () => {
  const { body } = await post('exec', { command: 'yes | head -c 1M' }, TOKEN);
  expect([body.stdout.length, body.truncated]).toEqual([128 * 1024, true]);
});

test.each([
  ["an agent's requests", TOKEN, 8],
  ['commands', undefined, 64],
])('%s at once', async (_name, token, limit) => {
  const command = `until [ -e go-${limit} ]; do sleep 0.5; done`;
  const commands = Array.from({ length: limit + 1 }, () => post('exec', { command }, token));
  expect(await Promise.race(commands)).toMatchObject({ status: 429 });
  await write(rollout, { [`go-${limit}`]: '' });
  expect((await Promise.all(commands)).filter(({ status }) => status === 200)).toHaveLength(limit);
});

test('a WebSocket message', async () => {
  const tunnel = (await site.gateway.tunnel(rollout.metadata, 'ssh')).on('error', () => {});
  const closed = new Promise((resolve) => tunnel.once('close', resolve));
  let echoed = '';
  tunnel.on('data', (data) => (echoed += data)).write(Buffer.alloc(4 * MiB + 1));
  await closed;
  // This is what sshd answers, if any of it gets there.
  expect(echoed).not.toContain('Invalid SSH identification string');
});

test('actions that wait their turn', async () => {
  const act = () => post('act', { tool: 'shell', input: { command: 'until [ -e go ]; do sleep 0.2; done' } });
  const actions = Array.from({ length: 34 }, act);
  expect(await Promise.race(actions)).toMatchObject({ status: 429 });
  await post('exec', { command: 'touch go' });
  expect((await Promise.all(actions)).filter(({ status }) => status === 200)).toHaveLength(33);
});

test('sessions of one connection', async () => {
  const client = (await logIn(await site.gateway.tunnel(rollout.metadata, 'ssh'))).on('error', () => {});
  const sessions = await Promise.allSettled(Array.from({ length: 65 }, () => exec(client, 'cat')));
  client.destroy();
  expect(sessions.filter(({ status }) => status === 'fulfilled')).toHaveLength(64);
});

test('connections to one Rollout', async () => {
  const { metadata } = await site.start();
  const tunnels = [];
  while (tunnels.length < MAX_CONNECTIONS_PER_ROLLOUT)
    tunnels.push(await site.gateway.tunnel(metadata, 'ssh'));
  await expect(site.gateway.tunnel(metadata, 'ssh')).rejects.toMatchObject({
    status: 409,
    message: expect.stringContaining('64'),
  });
  for (const tunnel of tunnels) tunnel.on('error', () => {}).destroy();
});
