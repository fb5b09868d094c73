import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { PassThrough, Readable } from 'node:stream';
import { afterEach, expect, test } from '@jest/globals';
import { WebSocket } from 'ws';
import { watch } from '../../../operator/cli/commands/watch.ts';
import type { Session } from '../../../operator/cli/session.ts';
import { serveViewer, type Site, type Subject } from '../../../operator/viewer/server.ts';
import { rollout } from '../../support/objects.ts';

let site: Site | undefined;
afterEach(() => site?.close());

async function serve(changes: Partial<Subject> = {}): Promise<string> {
  const subject: Subject = {
    view: () => ({ name: 'one', task: 'todo', mode: 'live', control: false }),
    finished: Promise.resolve(),
    tunnel: async () => new PassThrough(),
    download: async () => Readable.from(['<script>']),
    ...changes,
  };
  site = await serveViewer(subject, '', 0);
  return site.url;
}

test('serves the page under a strict policy, and only at its own path', async () => {
  const url = await serve();
  expect((await fetch(url)).headers.get('content-security-policy')).toContain("default-src 'none'");
  expect((await fetch(new URL('/view.json', url))).status).toBe(404);
});

test('refuses a name that is not loopback', async () => {
  const request = get(await serve(), { headers: { host: 'rebound.example' } });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  expect(response.resume().statusCode).toBe(403);
});

test('serves what an agent wrote as text', async () => {
  const response = await fetch(`${await serve()}events`);
  expect(await response.text()).toBe('<script>');
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'content-type': 'text/plain; charset=utf-8',
    'x-content-type-options': 'nosniff',
  });
});

test('joins a WebSocket to the tunnel', async () => {
  const socket = new WebSocket(`${await serve()}screen`);
  await once(socket, 'open');
  socket.send(Buffer.from('RFB'));
  expect(String((await once(socket, 'message'))[0])).toBe('RFB');
  socket.terminate();
});

test('closes the WebSocket when there is no tunnel', async () => {
  const url = await serve({ tunnel: () => Promise.reject(new Error('Too late.')) });
  expect((await once(new WebSocket(`${url}screen`), 'close'))[0]).toBe(1006);
});

test.each([
  ['Ready', 'has no screen'],
  ['Graded', 'left no recording'],
])('explains that a %s Rollout has nothing to watch', async (phase, complaint) => {
  const found = async () => rollout(phase);
  const session = { rollouts: { get: found, started: found, finished: found } } as unknown as Session;
  await expect(watch(session, 'one', { open: false })).rejects.toThrow(complaint);
});
