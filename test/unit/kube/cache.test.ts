import { expect, test } from '@jest/globals';
import { Cache } from '../../../operator/kube/cache.ts';
import { PODS } from '../../../operator/kube/resources.ts';
import { metadata } from '../../support/objects.ts';
import { fakeApiServer } from './fake-api-server.ts';

type Reply = [status: number, body: object];
const FORBIDDEN: Reply = [403, { message: 'It cannot list pods.' }];

/** Starts a cache against an API server that has these two replies, and no news for a watch. */
async function started(list: Reply, namespace: Reply, trim?: (pod: any) => any) {
  using server = await fakeApiServer(({ url }, response) => {
    if (url!.includes('watch=true')) return;
    const [status, body] = url!.includes('/pods') ? list : namespace;
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });

  const [cache, stop] = [new Cache(server.kube, PODS, [{ namespace: 'lab' }], trim), new AbortController()];
  await cache.start({ signal: stop.signal, onError() {} }).finally(() => stop.abort());
  return cache;
}

test.each<[string, Reply]>([
  ['is gone', [404, {}]],
  ['is being deleted', [200, { metadata: metadata('lab', { deletionTimestamp: 'now' }) }]],
])('a 403 in a namespace that %s gives an empty cache', async (_name, namespace) => {
  expect([...(await started(FORBIDDEN, namespace)).values()]).toEqual([]);
});

test.each<[string, Reply]>([
  ['is there', [200, { metadata: metadata('lab') }]],
  ['cannot be read either', [403, {}]],
])('a 403 in a namespace that %s stops the start, and names the right', async (_name, namespace) => {
  await expect(started(FORBIDDEN, namespace)).rejects.toThrow(/A right is missing.*It cannot list pods/);
});

test('a cache trims what it lists and records, and leaves the original whole', async () => {
  const pod = (name: string, resourceVersion: string): any => ({
    metadata: metadata(name, { resourceVersion, managedFields: [] }),
    spec: {},
  });
  const list = { items: [pod('listed', '1')], metadata: { resourceVersion: '1' } };
  const cache = await started([200, list], FORBIDDEN, ({ metadata }) => ({ metadata }));
  const reply = pod('recorded', '2');
  cache.record(reply);
  expect([...cache.values()]).toEqual([
    { metadata: metadata('listed') },
    { metadata: metadata('recorded', { resourceVersion: '2' }) },
  ]);
  expect(reply).toEqual(pod('recorded', '2'));
});

test('an object is reported gone when a successor takes its name ahead of the watch', async () => {
  const pod = (uid: string, resourceVersion: string) => ({
    metadata: metadata('pod', { uid, resourceVersion }),
  });
  const list = { items: [pod('first', '1')], metadata: { resourceVersion: '1' } };
  const cache = await started([200, list], FORBIDDEN);
  const heard: unknown[] = [];
  cache.onChange(({ metadata }, change, former) => heard.push([metadata.uid, change, former]));
  cache.record(pod('second', '3'));
  expect(heard).toEqual([
    ['first', 'gone', undefined],
    ['second', 'present', undefined],
  ]);
});
