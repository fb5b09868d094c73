// The real gateway, under its memory limit, is given more than it takes.
import { Readable } from 'node:stream';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { digestOf } from '../../operator/api/digest.ts';
import { filesOf } from '../../operator/api/gateway.ts';
import { MAX_BLOB_BYTES, MAX_CONNECTIONS_PER_ROLLOUT, MiB } from '../../operator/api/limits.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { call } from '../support/api.ts';
import { kube, site } from '../support/site.ts';

async function gatewayContainer() {
  const labelSelector = 'app.kubernetes.io/component=gateway';
  const { items } = await kube.list(PODS, { namespace: site.system, labelSelector });
  return items[0]!.status!.containerStatuses![0]!.state;
}

let rollout, before;
beforeAll(async () => void ([rollout, before] = await Promise.all([site.start(), gatewayContainer()])));
afterEach(async () => expect(await gatewayContainer()).toEqual(before));
afterAll(() => site.tidy());

const post = (route: string, body: object) => call(`/rollouts/${rollout.metadata.name}/${route}`, { body });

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
