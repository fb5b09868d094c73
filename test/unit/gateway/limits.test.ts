// Limits that are easier to reach in this process than in a pod. test/e2e/limits.test.ts has the others.
import { EventEmitter, once } from 'node:events';
import { createServer, request } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { connect as connectSecurely } from 'node:tls';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import { pino } from 'pino';
import { HttpError } from '../../../operator/api/http.ts';
import { MiB } from '../../../operator/api/limits.ts';
import { Listeners, tlsFront } from '../../../operator/gateway/listeners.ts';
import { certify } from '../../support/certificates.ts';
import { eventually } from '../../support/eventually.ts';
import { folderWith } from '../../support/folders.ts';
import { gatewayWith } from '../../support/gateway.ts';
import { rollout } from '../../support/objects.ts';

const closers: (() => unknown)[] = [];
afterEach(async () => {
  jest.useRealTimers();
  await Promise.all(closers.splice(0).map(async (close) => close()));
});

describe('connections', () => {
  const plainServer = () => createServer((_request, response) => response.end('served'));

  async function open(listeners: Listeners, server, isAgent: boolean) {
    listeners.open(server, 0, () => isAgent);
    closers.push(() => server.close());
    await once(server, 'listening');
    return { host: '127.0.0.1', port: server.address().port };
  }

  async function held(socket, event = 'connect') {
    closers.push(() => socket.destroy());
    await once(socket, event);
    return socket;
  }

  const answerOn = (socket) => text(socket.end('GET / HTTP/1.0\r\n\r\n')).catch(() => '');

  test('past the limit of a port are closed, until another ends', async () => {
    const address = await open(new Listeners({ plain: 2, tls: 0 }), plainServer(), false);
    const [first] = [await held(connect(address)), await held(connect(address))];
    expect(await answerOn(connect(address))).toBe('');
    expect(await answerOn(first)).toContain('served');
    await eventually(async () => expect(await answerOn(connect(address))).toContain('served'));
  });

  test('from a container agent are 128 on all ports together, with or without TLS', async () => {
    const [listeners, plain, folder] = [new Listeners(), plainServer(), folderWith()];
    await certify(folder, 'gateway');
    const http = await open(listeners, plain, true);
    const secure = tlsFront(plain, folder, pino({ enabled: false }));
    const https = await open(listeners, secure, true);

    expect([plain.maxConnections, secure.maxConnections]).toEqual([20_000, 5_000]);

    const sockets: any[] = [];
    while (sockets.length < 120) sockets.push(await held(connect(http)));
    while (sockets.length < 129)
      sockets.push(await held(connectSecurely({ ...https, rejectUnauthorized: false }), 'secureConnect'));
    expect(await text(sockets[0])).toBe('');
    expect(await answerOn(sockets[1])).toContain('served');
  });
});

async function gateway(parts = {}) {
  const access = { require: async () => {}, requireGrant: () => ({}) };
  const app = await gatewayWith({ access, namespaces: ['lab'], ...parts });
  closers.push(() => app.close());
  return app;
}

describe.each(['/v1/judge', '/v1/namespaces/lab/rollouts'])('a body for %s', (path) => {
  test.each([
    ['that says it is too large is refused before it comes', { 'content-length': 2 ** 40 }, 0],
    ['that never ends is refused at 4 MiB', {}, 4 * MiB + 1],
  ])('%s', async (_name, length, bytes) => {
    const url = await (await gateway()).listen({ host: '127.0.0.1', port: 0 });
    const headers = { 'content-type': 'application/json', ...length };
    const posting = request(url + path, { method: 'POST', headers }).on('error', () => {});
    posting.write(Buffer.alloc(bytes, ' '));
    const [response] = await once(posting, 'response');
    expect([response.statusCode, await json(response)]).toMatchObject([
      413,
      { message: 'A JSON body may take at most 4 MiB.' },
    ]);
  });
});

const tunnelTo = (name: number) => `/v1/namespaces/lab/rollouts/r${name}/tunnels/ssh?token=mine`;
/** A pod gains nothing by naming another Rollout each time. */
const fromPod = (pod: number, turn: number) => ({ url: tunnelTo(turn), remoteAddress: `127.0.0.${pod}` });

test.each<[string, object, (caller: number, turn: number) => object, number]>([
  ["a Rollout's token", {}, (name) => ({ url: tunnelTo(name) }), 426],
  ["a Rollout's pod", { isInRollout: () => true }, fromPod, 403],
  ["a container agent's pod", { isAgentPod: () => true }, fromPod, 426],
])("%s gets 500 answers a second, and takes none from another's", async (_name, pods, requestOf, answer) => {
  const app = await gateway({ pods });
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  const statuses: number[] = [];
  const ask = async (caller: number) =>
    statuses.push((await app.inject(requestOf(caller, statuses.length))).statusCode);
  while (statuses.length < 501) await ask(1);
  await ask(2);
  jest.advanceTimersByTime(1_000);
  await ask(1);
  expect(statuses.slice(499)).toEqual([answer, 429, answer, answer]);
});

describe('an event stream is closed', () => {
  async function subscribe(require = async () => {}) {
    const cache = new EventEmitter();
    const onChange = (listener) => {
      cache.on('change', listener);
      return () => cache.off('change', listener);
    };
    const stopping = new AbortController().signal;
    const app = await gateway({ access: { require }, rollouts: { onChange }, stopping });
    const url = await app.listen({ host: '127.0.0.1', port: 0 });
    const others = cache.listenerCount('change');
    const [response] = await once(request(`${url}/v1/namespaces/lab/events/rollouts`).end(), 'response');
    return {
      cache,
      response: response.on('error', () => {}),
      isHeard: () => cache.listenerCount('change') > others,
    };
  }

  test('once 4 MiB are unread', async () => {
    const { cache, response, isHeard } = await subscribe();
    const change = rollout('Failed', {}, { reason: 'PodLost', message: 'x'.repeat(1024) });
    expect(isHeard()).toBe(true);
    for (let count = 0; count < 4096; count++) cache.emit('change', change, 'present');
    await expect(text(response)).rejects.toThrow('aborted');
    expect(isHeard()).toBe(false);
  });

  test('once its token has ended', async () => {
    jest.useFakeTimers({
      doNotFake: ['nextTick', 'setImmediate', 'setTimeout', 'clearTimeout', 'queueMicrotask'],
    });
    const require = jest.fn(async () => {});
    const { response } = await subscribe(require);
    require.mockRejectedValue(new HttpError(401, 'Expired.'));
    jest.advanceTimersByTime(15_000);
    await expect(text(response)).rejects.toThrow('aborted');
  });
});
