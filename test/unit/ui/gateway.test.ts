// What the gateway does for the dashboard.
import { PassThrough, Readable } from 'node:stream';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from '@jest/globals';
import Fastify from 'fastify';
import tar from 'tar-stream';
import { NO_USAGE } from '../../../operator/api/agent.ts';
import { digestOf } from '../../../operator/api/digest.ts';
import { rolloutFor } from '../../../operator/controllers/eval/attempts.ts';
import { rowsSoFar } from '../../../operator/gateway/api/results.ts';
import { serveDashboard } from '../../../operator/gateway/dashboard.ts';
import { gridOf, withRunning } from '../../../operator/results/grid.ts';
import { Ledger } from '../../../operator/results/ledger.ts';
import { folderWith } from '../../support/folders.ts';
import { gatewayWith } from '../../support/gateway.ts';

describe("the dashboard's files", () => {
  async function get(url: string, headers = {}) {
    const app = Fastify();
    serveDashboard(app, folderWith({ 'index.html': '<p>', 'main.js': 'run()' }));
    return app.inject({ url, headers });
  }

  test('come under a policy that allows nothing inline and no other origin', async () => {
    const { body, headers } = await get('/ui/');
    expect([body, headers['content-type']]).toEqual(['<p>', 'text/html; charset=utf-8']);
    expect(String(headers['content-security-policy']).split('; ')).toEqual([
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "font-src 'self'",
      "connect-src 'self'",
      "img-src 'self' data:",
      "base-uri 'none'",
      "form-action 'none'",
      "frame-ancestors 'none'",
      "trusted-types 'none'",
      "require-trusted-types-for 'script'",
    ]);
  });

  test('are compressed, and not sent twice', async () => {
    const { rawPayload, headers } = await get('/ui/main.js', { 'accept-encoding': 'gzip, br' });
    expect(String(gunzipSync(rawPayload))).toBe('run()');
    expect((await get('/ui/main.js', { 'if-none-match': headers.etag })).statusCode).toBe(304);
  });

  test.each([
    ['/', 302],
    ['/ui', 302],
    ['/ui/absent.js', 404],
    ['/ui/..%2fui%2fmain.js', 404],
  ])('answer %s with %d', async (url, status) => expect((await get(url)).statusCode).toBe(status));
});

test('the grid tells rewards from faults, and attempts under way from those that wait', () => {
  const evaluation: any = { metadata: { name: 'one', uid: 'abcde' }, spec: {}, status: { phase: 'Running' } };
  const ended = (slot: number, outcome: object): any => ({
    slot,
    task: 'dff',
    tries: 1,
    isFinal: true,
    usage: NO_USAGE,
    ...outcome,
  });
  const fault = { phase: 'Failed', reason: 'PodLost' };
  const ledger = new Ledger({ version: 1, tasks: [{ name: 'dff', digest: '' }], attempts: 6 }, [
    ended(0, { phase: 'Graded', reward: 0.5 }),
    ended(1, fault),
    ended(2, { ...fault, isFinal: false }),
    ended(3, { ...fault, isFinal: false }),
  ]);
  const tries = [
    [0, 1],
    [2, 1],
    [3, 1],
    [3, 2],
    [4, 1],
  ];
  const rollouts: any[] = tries.map(([slot, number]) =>
    rolloutFor(evaluation, ledger, { slot: slot!, number: number! }),
  );
  const grid = gridOf(rowsSoFar(evaluation, ledger, rollouts));
  expect(withRunning(ledger.rows('Pending'), grid).map(({ phase }) => phase)).toEqual([
    'Graded',
    'Failed',
    'Pending',
    'Running',
    'Running',
    'Pending',
  ]);
  expect(grid.tasks).toEqual([
    {
      name: 'dff',
      meanReward: 0.5,
      cells: [0.5, { fault: 'PodLost' }, 'Pending', 'Running', 'Running', 'Pending'],
    },
  ]);
});

describe('a submitted file', () => {
  const url = `/v1/namespaces/lab/rollouts/uid/submissions/${digestOf('')}/content?path=page.html`;
  const request = { url, headers: { authorization: 'Bearer token' } };

  async function download(content: Readable) {
    const store = { get: async () => ({ content }) };
    const app = await gatewayWith({ store, namespaces: ['lab'], access: { require: async () => {} } });
    return app.inject(request);
  }

  test('can only be downloaded', async () => {
    const archive = tar.pack();
    archive.entry({ name: 'page.html' }, '<script>');
    archive.finalize();
    expect(await download(Readable.from(archive))).toMatchObject({
      body: '<script>',
      headers: {
        'content-type': 'application/octet-stream',
        'content-disposition': 'attachment',
        'x-content-type-options': 'nosniff',
      },
    });
  });

  test('is read by only so many at once', async () => {
    const store = { get: async () => ({ content: new PassThrough() }) };
    const app = await gatewayWith({ store, namespaces: ['lab'], access: { require: async () => {} } });
    const replies = Array.from({ length: 17 }, () => app.inject(request));
    expect((await Promise.race(replies)).statusCode).toBe(429);
  });

  test('that the store fails to read is an outage', async () => {
    const broken = new Readable({ read: () => void broken.destroy(new Error('EIO')) });
    expect((await download(broken)).json()).toEqual({ error: 'Unreachable', message: 'EIO' });
  });
});
