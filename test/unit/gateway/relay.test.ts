// The gateway's ssh port: logging in, and key exchanges on either side while the other goes on sending.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { afterEach, expect, jest, test } from '@jest/globals';
import { pino } from 'pino';
import ssh2 from 'ssh2';
import { digestOf } from '../../../operator/api/digest.ts';
import { MiB } from '../../../operator/api/limits.ts';
import { sshServer } from '../../../operator/gateway/ssh/server.ts';
import { keysFor } from '../../../operator/services/keys.ts';
import { exec } from '../../../operator/tools/ssh/connection.ts';
import { eventually } from '../../support/eventually.ts';
import { rollout } from '../../support/objects.ts';

const hostKey = keysFor(1)['ssh-host-key'];
const content = randomBytes(MiB / 2);

const closers: (() => unknown)[] = [];
afterEach(() => {
  jest.useRealTimers();
  closers.splice(0).forEach((close) => close());
});

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closers.push(() => server.close());
  return { host: '127.0.0.1', port: server.address().port };
}

/** Both ends of some sessions through the gateway. */
async function relayed(sessions: number) {
  const pod: any = { channels: [] };
  const sshd = new ssh2.Server({ hostKeys: [hostKey] }, (connection) => {
    pod.connection = connection.on('error', () => {}).on('authentication', (login) => login.accept());
    connection.on('session', (accept) => accept().on('exec', (run) => pod.channels.push(run())));
  });
  const podAddress = await listening(sshd);
  const pods: any = {
    find: async () => rollout('Ready', { access: { tokenHash: digestOf('secret') } }),
    dial: async () => (pod.seenByGateway = connect(podAddress)),
  };
  const gateway = sshServer(hostKey, pods, pino({ enabled: false }));
  const client: any = { connection: new ssh2.Client().on('error', () => {}), channels: [] };
  gateway.on('connection', (socket) => (client.seenByGateway = socket));
  const address = await listening(gateway);
  client.connection.connect({ ...address, username: 'attempt.lab', password: 'secret' });
  closers.push(() => client.connection.destroy());
  await once(client.connection, 'ready');
  while (client.channels.length < sessions) client.channels.push(await exec(client.connection, 'any'));
  return { client, pod, gateway, address };
}

test.each([
  ['client', 'pod'],
  ['pod', 'client'],
])('while the %s stalls a key exchange, the %s is held back, and nothing is lost', async (slow, fast) => {
  const { [slow]: staller, [fast]: sender } = (await relayed(8)) as any;
  staller.connection._sock.pause();
  staller.connection._protocol.rekey();
  await once(staller.seenByGateway, 'data');

  for (const channel of sender.channels) channel.end(content);
  await eventually(() => expect(sender.seenByGateway.isPaused()).toBe(true));
  expect(sender.seenByGateway.bytesRead).toBeLessThan(MiB);

  staller.connection._sock.resume();
  const received = await Promise.all(staller.channels.map((channel) => buffer(channel)));
  expect(received.map((bytes) => content.equals(bytes))).toEqual(Array(8).fill(true));
});

test('a connection is closed after 20 attempts to log in', async () => {
  const { address } = await relayed(0);
  let attempts = 0;
  const guesser = new ssh2.Client().on('error', () => {});
  guesser.connect({
    ...address,
    username: 'attempt.lab',
    authHandler: () => ++attempts < 100 && { type: 'password', username: 'attempt.lab', password: 'guess' },
  } as any);
  await new Promise<void>((closed) => guesser.once('close', closed));
  expect(attempts).toBe(21);
});

test.each<[string, (address: any) => Promise<unknown>]>([
  ['says nothing', (address) => once(connect(address).resume(), 'data')],
  [
    'stops after the key exchange',
    (address) =>
      new Promise((authHandler) =>
        new ssh2.Client()
          .on('error', () => {})
          .connect({ ...address, username: 'a', readyTimeout: 0, authHandler }),
      ),
  ],
])('a caller that %s is cut off after 60 s, and one that has logged in is not', async (_name, stall) => {
  jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate'] });
  const { client, pod, gateway, address } = await relayed(0);
  const [[staller]] = await Promise.all([once(gateway, 'connection'), stall(address)]);
  jest.advanceTimersByTime(59_999);
  expect(staller.destroyed).toBe(false);
  jest.advanceTimersByTime(1);
  expect(staller.destroyed).toBe(true);
  await exec(client.connection, 'any');
  expect(pod.channels).toHaveLength(1);
});
