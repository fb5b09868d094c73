import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, expect, test } from '@jest/globals';
import { sendJson } from '../../../operator/api/http.ts';
import { pathBelowGateway, serveProxy } from '../../../operator/cli/proxy.ts';

const echo = createServer(({ url, headers }, response) => response.end(JSON.stringify({ url, headers })));
await once(echo.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${(echo.address() as any).port}/proxy`;
const proxy = await serveProxy(async () => ({ url, token: 'real' }), 0);
afterAll(() => [echo, proxy.server].forEach((server) => server.close().closeAllConnections()));

const seen = (path: string, headers = {}) => sendJson<any>(proxy, { path, headers });

test("only a caller with the printed token borrows the kubeconfig's", async () => {
  expect((await seen('/v1/a', { authorization: `Bearer ${proxy.token}` })).headers['rollyard-token']).toBe(
    'real',
  );
  expect(await seen(`/v1/a?x=1&token=${proxy.token}`)).toMatchObject({
    url: '/proxy/v1/a?x=1',
    headers: { 'rollyard-token': 'real' },
  });
  expect((await seen('/v1/a', { 'rollyard-token': 'guess' })).headers).not.toHaveProperty('rollyard-token');
});

test('no header that the API server obeys is passed on', async () => {
  const { headers } = await seen('/v1/a', {
    authorization: 'Bearer x',
    'impersonate-user': 'admin',
    'idempotency-key': 'k',
  });
  expect(Object.keys(headers).sort()).toEqual(['connection', 'host', 'idempotency-key']);
});

test.each([
  '/../../secrets',
  '/%2e%2e/secrets',
  '/a/..%2f..%2fsecrets',
  '/a%5c..%5csecrets',
  '/%252e%252e/secrets',
  '//other/..',
])('%s does not leave the gateway', (target) => {
  const outcome = () => {
    try {
      return new URL(url + pathBelowGateway(target)).pathname;
    } catch {
      return '/proxy/refused';
    }
  };
  expect(outcome()).toMatch(/^\/proxy\/\w*$/);
});
