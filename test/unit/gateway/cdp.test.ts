// The browser's end may be the agent's own program.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { afterEach, expect, test } from '@jest/globals';
import Fastify from 'fastify';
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
  return (path: string, headers = {}) =>
    app.inject({ url: `/v1/namespaces/lab/rollouts/try/cdp${path}`, headers });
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

test('a link to the front end leads back through the gateway', () => {
  const link = '"/inspector.html?ws=127.0.0.1:9222/devtools/page/A1"';
  expect(readdress(link, 'wss://gateway/cdp', undefined)).toBe(
    '"/inspector.html?wss=gateway%2Fcdp%2Fdevtools%2Fpage%2FA1"',
  );
});

test.each([200, 500])('a huge reply with status %d is not passed on', async (statusCode) => {
  const get = await gatewayTo((_request, response) =>
    Object.assign(response, { statusCode }).end(Buffer.alloc(8_000_000, 'x')),
  );
  const response = await get('/json');
  expect(response.statusCode).toBeGreaterThanOrEqual(500);
  expect(response.body.length).toBeLessThan(2000);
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
