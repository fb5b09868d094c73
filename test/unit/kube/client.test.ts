import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { afterEach, expect, jest, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node';
import { Kube } from '../../../operator/kube/client.ts';
import { folderWith } from '../../support/folders.ts';

afterEach(() => void jest.restoreAllMocks());

test.each([
  ['made again once the API server has room', { 'retry-after': '0.01' }, 2, 'done'],
  ['but not for ever', { 'retry-after': '0.01' }, 6, 429],
  ['nor unless it is asked for', {}, 1, 429],
])('a throttled request is %s', async (_name, headers, refusals, outcome) => {
  const server = createServer((_request, response) =>
    refusals-- > 0 ? response.writeHead(429, headers).end() : response.end('"done"'),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const kube = new Kube(undefined as any);
  kube.destination = async () => ({ url: `http://127.0.0.1:${(server.address() as any).port}` });
  const result = await kube.request({ method: 'POST', path: '/' }, {}).catch(({ status }) => status);
  server.close().closeAllConnections();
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
