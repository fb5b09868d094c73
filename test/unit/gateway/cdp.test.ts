// The browser's end may be the agent's own program.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { afterEach, expect, test } from '@jest/globals';
import Fastify from 'fastify';
import { tokenIn } from '../../../operator/api/gateway.ts';
import { MiB } from '../../../operator/api/limits.ts';
import { readdress, serveCdp } from '../../../operator/gateway/cdp.ts';

const closers: (() => unknown)[] = [];
afterEach(() => Promise.all(closers.splice(0).map(async (close) => close())));

async function gatewayTo(browser) {
  const pod = createServer(browser).listen(0, '127.0.0.1');
  await once(pod, 'listening');
  const app = Fastify();
  const dial = async () => connect((pod.address() as any).port, '127.0.0.1');
  serveCdp(app, async () => ({ name: { namespace: 'lab', name: 'try' }, dial }));
  closers.push(() => pod.close().closeAllConnections());
  return (path: string, headers = {}, method: any = 'GET') =>
    app.inject({ url: `/v1/namespaces/lab/rollouts/try/cdp${path}`, headers, method });
}

test("Chromium never sees a service's name or the token, and the caller never sees Chromium's address", async () => {
  const get = await gatewayTo(({ url, headers }, response) =>
    response.end(JSON.stringify({ url, webSocketDebuggerUrl: `ws://${headers.host}/devtools/page/A1` })),
  );
  expect((await get('/json/list?token=a%20b', { host: 'gateway.svc:8080' })).json()).toEqual({
    url: '/json/list',
    webSocketDebuggerUrl:
      'ws://gateway.svc:8080/v1/namespaces/lab/rollouts/try/cdp/devtools/page/A1?token=a%20b',
  });
});

test.each([
  ['?token=mine&http://app/', '?http://app/'],
  ['?http://app/?token=its&token=mine', '?http://app/?token=its'],
  ['?%74oken=mine&for_tab&token=mine', '?for_tab'],
])('/json/new%s keeps all but the token', async (query, passed) => {
  const ask = await gatewayTo(({ url }, response) => response.end(url));
  expect((await ask(`/json/new${query}`, {}, 'PUT')).body).toBe(`/json/new${passed}`);
  expect(tokenIn({ headers: {}, url: `/json/new${query}` })).toBe('mine');
});

test.each([
  ['GET', 404, 404],
  ['POST', 405, 405],
  ['GET', 401, 502],
])(
  'a refusal of a %s with %d keeps its words, which Chromium calls JSON',
  async (method, statusCode, passed) => {
    const ask = await gatewayTo((_request, response) =>
      Object.assign(response, { statusCode }).setHeader('content-type', 'application/json').end('Not so.'),
    );
    const response = await ask('/json/close/A1', {}, method);
    expect([response.statusCode, response.json().message]).toEqual([passed, 'Not so.']);
  },
);

test('a link to the front end leads back through the gateway', () => {
  const link = '"/inspector.html?ws=127.0.0.1:9222/devtools/page/A1"';
  expect(readdress(link, 'wss://gateway/cdp', undefined)).toBe(
    '"/inspector.html?wss=gateway%2Fcdp%2Fdevtools%2Fpage%2FA1"',
  );
});

test.each([
  ['a reply', 200, { 'content-length': 1024 * MiB }],
  ['a refusal', 500, { 'content-length': 1024 * MiB }],
  ['a reply of no stated length', 200, {}],
])('%s that floods is not read', async (_name, status, headers) => {
  const get = await gatewayTo((_request, response) =>
    Readable.from(Array(1024).fill(Buffer.alloc(MiB))).pipe(response.writeHead(status, headers)),
  );
  const response = await get('/json');
  expect([response.statusCode, response.json().message]).toEqual([502, "The browser's reply is too large."]);
});

test('only a few replies are held for one Rollout at a time', async () => {
  const { promise: released, resolve: release } = Promise.withResolvers<void>();
  const get = await gatewayTo((_request, response) => void released.then(() => response.end('[]')));
  const responses = Array.from({ length: 7 }, () => get('/json').then(({ statusCode }) => statusCode));
  expect(await Promise.race(responses)).toBe(429);
  release();
  expect((await Promise.all(responses)).filter((status) => status === 200)).toHaveLength(6);
  expect((await get('/json')).statusCode).toBe(200);
});

test.each([
  [3 * MiB, 200],
  [3 * MiB + 1, 502],
])('a reply of %d bytes gives %d', async (bytes, status) => {
  const get = await gatewayTo((_request, response) => response.end('[]'.padEnd(bytes)));
  expect((await get('/json/list')).statusCode).toBe(status);
});
