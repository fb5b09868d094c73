import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterEach, expect, jest, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node';
import { Kube } from '../../../operator/kube/client.ts';
import { folderWith } from '../../support/folders.ts';
import { listening } from '../listening.ts';
import { fakeApiServer } from './fake-api-server.ts';

afterEach(() => void jest.restoreAllMocks());

test.each([
  ['made again once the API server has room', { 'retry-after': '0.01' }, 2, 'done'],
  ['but not for ever', { 'retry-after': '0.01' }, 6, 429],
  ['nor unless it is asked for', {}, 1, 429],
])('a throttled request is %s', async (_name, headers, refusals, outcome) => {
  using server = await fakeApiServer((_request, response) =>
    refusals-- > 0 ? response.writeHead(429, headers).end() : response.end('"done"'),
  );
  const result = await server.kube.request({ method: 'POST', path: '/' }, {}).catch(({ status }) => status);
  expect(result).toBe(outcome);
});

test('new connections show a renewed client certificate', async () => {
  const folder = folderWith({ cert: 'old', key: 'key' });
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'c', server: 'https://127.0.0.1', skipTLSVerify: false },
    { name: 'u', certFile: `${folder}/cert`, keyFile: `${folder}/key` },
  );
  const kube = new Kube(config);
  const shown = async () => String(((await kube.destination()).options!.agent as any).options.cert);
  expect(await shown()).toBe('old');
  writeFileSync(`${folder}/cert`, 'new');
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 31_000);
  expect(await shown()).toBe('new');
});

/** A client whose plugin prints the token that it was last given, before a server that takes only that one. */
async function withPlugin() {
  const file = `${folderWith()}/credential`;
  let current = '';
  const server = createServer(({ headers }, response) =>
    response
      .writeHead(headers.authorization === `Bearer ${current}` ? 200 : 401, { connection: 'close' })
      .end('{}'),
  );
  const port = await listening(server.unref());
  const config = new KubeConfig();
  config.loadFromClusterAndUser(
    { name: 'c', server: `http://127.0.0.1:${port}`, skipTLSVerify: true },
    { name: 'u', exec: { command: 'sh', args: ['-c', `echo >> ${file}.runs; cat ${file}`] } },
  );
  function issue(token: string, expirationTimestamp?: Date, accepted = token) {
    current = accepted;
    writeFileSync(file, JSON.stringify({ status: { token, expirationTimestamp } }));
  }
  return { kube: new Kube(config), issue, runs: () => readFileSync(`${file}.runs`).length };
}

test("a plugin's credential is used until the moment it expires, and no longer", async () => {
  const { kube, issue } = await withPlugin();
  const shownAt = async (ms: number) => {
    jest.spyOn(Date, 'now').mockReturnValue(ms);
    return ((await kube.destination()).options!.headers as any).Authorization;
  };
  issue('old', new Date(60_000));
  expect(await shownAt(0)).toBe('Bearer old');
  issue('new', new Date(120_000));
  expect([await shownAt(59_999), await shownAt(60_000)]).toEqual(['Bearer old', 'Bearer new']);
});

test('a plugin that named no expiry is asked again once its credential is refused', async () => {
  const { kube, issue, runs } = await withPlugin();
  const outcome = () => kube.request({ path: '/' }).catch(({ status }) => status);
  issue('old');
  expect(await outcome()).toEqual({});
  issue('new');
  expect(await Promise.all([outcome(), outcome(), outcome()])).toEqual([{}, {}, {}]);
  expect(runs()).toBe(2);
  issue('new', undefined, 'another');
  expect(await outcome()).toBe(401);
});
