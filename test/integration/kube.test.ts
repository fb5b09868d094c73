import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import PQueue from 'p-queue';
import { splice } from '../../operator/api/streams.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { Kube } from '../../operator/kube/client.ts';
import { Election } from '../../operator/kube/leader.ts';
import { CONFIG_MAPS, LEASES } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { scratchNamespace } from '../support/scratch.ts';
import { kube } from '../support/site.ts';

const namespace = scratchNamespace('kube');
const stop = new AbortController();
afterAll(() => stop.abort());
const options = { signal: stop.signal, onError: () => {} };

const create = (name: string, group: string) =>
  kube.create(CONFIG_MAPS, namespace, { metadata: { name, labels: { group } } });
const namesIn = (cache) =>
  [...cache.values()].map(({ metadata }) => metadata.name).sort((a, b) => a.localeCompare(b));

/** A client whose connections pass through a relay that can count and cut them. */
async function throughRelay() {
  const config = new KubeConfig();
  config.loadFromDefault();
  const { hostname, port } = new URL(config.getCurrentCluster()!.server);
  const relay = { sockets: [] as Socket[], isDown: false };
  const server = createServer((socket) => {
    relay.sockets.push(socket);
    if (relay.isDown) socket.destroy();
    else splice(socket, connect(Number(port), hostname));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => relay.sockets.forEach((socket) => socket.destroy());
  stop.signal.addEventListener('abort', () => server.close() && cut());
  Object.assign(config.getCurrentCluster()!, {
    server: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
  });
  return { client: new Kube(config), relay, cut };
}

test('requests share one connection', async () => {
  const { client, relay } = await throughRelay();
  for (let count = 0; count < 5; count++) await client.get(CONFIG_MAPS, { namespace, name: 'absent' });
  expect(relay.sockets).toHaveLength(1);
});

test('a cache catches up on what happened while its connection was down', async () => {
  const { client, relay, cut } = await throughRelay();
  const doomed = await create('doomed', 'outage');
  const cache = new Cache(client, CONFIG_MAPS, [{ namespace, labelSelector: 'group=outage' }]);
  await cache.start(options);
  expect(namesIn(cache)).toEqual(['doomed']);

  relay.isDown = true;
  cut();
  await kube.delete(CONFIG_MAPS, doomed);
  await create('late', 'outage');
  relay.isDown = false;
  await eventually(() => expect(namesIn(cache)).toEqual(['late']));

  cache.record(doomed);
  expect(namesIn(cache)).toEqual(['late']);
});

test('a list follows every page', async () => {
  await new PQueue({ concurrency: 8 }).addAll(
    Array.from({ length: 510 }, (_, index) => () => create(`page-${index}`, 'pages')),
  );
  expect((await kube.list(CONFIG_MAPS, { namespace, labelSelector: 'group=pages' })).items).toHaveLength(510);
});

test('a successor of the same name survives a late delete', async () => {
  const first = await create('reborn', 'none');
  await kube.delete(CONFIG_MAPS, first);
  await create('reborn', 'none');
  await kube.delete(CONFIG_MAPS, first);
  expect(await kube.get(CONFIG_MAPS, first.metadata)).toBeDefined();
});

test('a lease passes on when its holder resigns or falls silent, and a deposed leader finds out', async () => {
  const lease = { namespace, name: 'leader' };
  const candidate = (identity: string, durationMs: number) =>
    new Election(kube, { lease, identity, durationMs, onError: () => {} });
  const holder = async () => (await kube.get(LEASES, lease))!.spec!.holderIdentity;
  const [first, second, impatient] = [
    candidate('first', 600_000),
    candidate('second', 3_000),
    candidate('impatient', 300),
  ];

  await first.win();
  expect(await holder()).toBe('first');
  await first.resign();
  expect(await holder()).toBe('');
  await second.win();
  await impatient.win();
  await second.hold();
  expect(await holder()).toBe('impatient');
});
