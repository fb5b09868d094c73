import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { afterAll, expect, test } from '@jest/globals';
import { sendJson } from '../../../operator/api/http.ts';
import { pathBelowGateway, serveProxy } from '../../../operator/cli/proxy.ts';
import { listening } from '../listening.ts';

const asked: string[] = [];
const echo = createServer(({ method, url, headers }, response) => {
  asked.push(`${method} ${url}`);
  response.end(JSON.stringify({ url, headers }));
});
const url = `http://127.0.0.1:${await listening(echo)}/proxy`;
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
  ['/../../secrets', '/secrets'],
  ['/%2e%2e/secrets', '/secrets'],
  ['//other/..', '/'],
])('%s stays below the gateway, as %s', (target, path) => {
  expect(pathBelowGateway(target)).toBe(path);
});

test.each(['/a/..%2f..%2fsecrets', '/a%5c..%5csecrets', '/%252e%252e/secrets', '/a%zz'])(
  '%s is refused',
  (target) => {
    expect(() => pathBelowGateway(target)).toThrow('No route has such characters');
  },
);

test.each([
  ['GET', '', 200],
  ['POST', '', 401],
  ['DELETE', proxy.token, 200],
])('the body of a %s does not become a request of its own', async (method, token, status) => {
  asked.length = 0;
  const inner = 'DELETE /outside HTTP/1.1\r\nHost: x\r\n\r\n';
  const socket = connect(Number(new URL(proxy.url).port), '127.0.0.1');
  socket.write(
    `${method} /a?token=${token} HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n${inner.length.toString(16)}\r\n${inner}\r\n0\r\n\r\n`,
  );
  expect(String(await once(socket, 'data'))).toContain(`HTTP/1.1 ${status}`);
  socket.destroy();
  await seen('/last');
  expect(asked).toEqual([...(status === 200 ? [`${method} /proxy/a`] : []), 'GET /proxy/last']);
});
