// The HTTP API. Who may use it is in access.test.ts, and the Python example in docs.test.ts.
import { randomBytes } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { PNG } from 'pngjs';
import { digestOf } from '../../operator/api/digest.ts';
import { SEVERED } from '../../operator/api/gateway.ts';
import { Rollyard } from '../../operator/client/rollyard.ts';
import { exec as runCommand, logIn } from '../../operator/tools/ssh/connection.ts';
import { call, request } from '../support/api.ts';
import { eventually } from '../support/eventually.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { site } from '../support/site.ts';

afterAll(() => site.tidy());

const start = async (body: object) => `/rollouts/${(await call('/rollouts', { body })).body.name}`;

describe('in a Verilog Rollout', () => {
  let at: string;
  const exec = async (command: string, rest = {}) =>
    (await call(`${at}/exec`, { body: { command, ...rest } })).body;
  beforeAll(async () => void (at = await start({ task: 'simple-dff', labels: { group: 'a' } })));

  test.each<[string, object, object]>([
    [
      'cat; echo é >&2; exit 3',
      { stdin: 'in' },
      { exitCode: 3, stdout: 'in', stderr: 'é\n', timedOut: false },
    ],
    ['exit 255', { stdin: 'x'.repeat(3e6) }, { exitCode: 255 }],
    ['kill -9 $$', {}, { exitCode: 137 }],
    [
      'head -c 3000000 /dev/zero | tr "\\0" a',
      {},
      { exitCode: 0, stdout: 'a'.repeat(2 ** 20), truncated: true },
    ],
    ['sleep 900 >/dev/null 2>&1 &', {}, { exitCode: 0 }],
  ])('%s', async (command, rest, want) => {
    expect(await exec(command, rest)).toMatchObject(want);
  });

  test('a command is killed at its timeout, and when its caller hangs up', async () => {
    expect(await exec('sleep 901 | cat', { timeoutSeconds: 0.5 })).toMatchObject({
      exitCode: null,
      timedOut: true,
    });
    const hangUp = new AbortController();
    const left = call(`${at}/exec`, { body: { command: 'sleep 902 | cat' }, signal: hangUp.signal }).catch(
      () => {},
    );
    await eventually(async () => expect((await exec('pgrep -xf "sleep 902"')).exitCode).toBe(0));
    hangUp.abort();
    await left;
    await eventually(async () => expect((await exec('pgrep -xf "sleep 90[12]"')).exitCode).toBe(1));
  });

  test.each([0, 20e6])(
    'a file of %d bytes goes there and back, under a name that is only text',
    async (size) => {
      const [file, body] = [
        `${at}/files?path=${encodeURIComponent("new/-é $(touch run) 'a'")}`,
        randomBytes(size),
      ];
      expect(
        (await call(`PUT ${file}`, { body, headers: { 'content-type': 'application/json' } })).status,
      ).toBe(204);
      expect(digestOf((await call(file)).body)).toBe(digestOf(body));
      expect((await exec('ls -A new; ls run')).stdout).toBe("-é $(touch run) 'a'\n");
    },
  );

  test('a write that breaks off leaves the file as it was', async () => {
    const rollout = await new Rollyard({ namespace: site.namespace }).attach(at.split('/')[2]!);
    await rollout.writeFile('kept/file', 'whole');
    async function* broken() {
      yield 'half';
      throw new Error('Cut.');
    }
    await expect(rollout.writeFile('kept/file', Readable.from(broken()))).rejects.toThrow('Cut.');
    expect((await rollout.exec('ls -A kept; cat kept/file')).stdout).toBe('file\nwhole');
    await expect(rollout.writeFile('kept/file', createReadStream('absent'))).rejects.toThrow('ENOENT');
    await rollout.exec('echo echo noise > .bashrc');
    expect(String(await rollout.readFile('kept/file'))).toBe('whole');
    await rollout.exec('rm .bashrc');
    await rollout.disconnect();
  });

  test.each<[string, unknown, number, string]>([
    ['/files?path=absent', undefined, 404, 'no file /workspace/absent'],
    ['/files?path=/dev/zero', undefined, 422, 'not a regular file'],
    ['PUT /files?path=/etc/passwd', 'x', 422, 'Read-only'],
    ['/screenshot', undefined, 404, 'no rfb endpoint'],
    ['/exec', '{"command"', 400, 'not JSON'],
    ['/exec', { cmd: 'ls' }, 400, 'cmd'],
    ['/absent', undefined, 404, 'No route'],
  ])('%s is refused', async (target, body, status, words) => {
    expect(await call(target.replace('/', `${at}/`), { body })).toMatchObject({
      status,
      body: { message: expect.stringContaining(words) },
    });
  });

  test('submit answers with the grade, again if asked again, and a stream tells of it', async () => {
    const stream = await request('/events/rollouts?label=group%3Da&phase=Graded');
    await call(`PUT ${at}/files?path=sources/dff.sv`, { body: RIGHT_DFF });
    const graded = { status: 200, body: { phase: 'Graded', reward: 1, passed: true } };
    expect(await call(`${at}/submit`, { body: { answer: 'wordy '.repeat(10_000) } })).toMatchObject(graded);
    expect(await call(`POST ${at}/submit`)).toMatchObject(graded);
    expect(await call(`POST ${at}/cancel`)).toMatchObject(graded);
    expect(await exec('true')).toMatchObject({ error: 'Conflict' });
    for await (const line of createInterface({ input: stream })) {
      if (!line.startsWith('data: ')) continue;
      expect(JSON.parse(line.slice(6))).toMatchObject({ reward: 1 });
      break;
    }
    stream.destroy();
  });
});

test('a browser is seen and used, and a fault has no reward in any answer', async () => {
  const at = await start({ task: '2048-near-win' });
  expect(PNG.sync.read((await call(`${at}/screenshot`)).body).width).toBe(1280);
  expect((await call(`${at}/tools`)).body.tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['browser_keys', 'mouse']),
  );
  const act = async (tool: string, input: object) =>
    (await call(`${at}/act`, { body: { tool, input } })).body;
  expect(JSON.stringify(await act('browser_keys', { keys: ['ArrowLeft'] }))).toContain(
    'You reached the target!',
  );
  expect(await act('mouse', { action: 'click', x: 5000, y: 1 })).toMatchObject({ isError: true });

  await site.kubectl(['delete', 'pod', (await call(at)).body.podName]);
  for (const target of [`POST ${at}/submit`, `${at}/screenshot`]) {
    const { status, body } = await call(target);
    expect([status, body.error, body.reason, 'reward' in body]).toEqual([424, 'NoReward', 'PodLost', false]);
  }
});

test('one key gives one Rollout, however the starts race, and not for another request', async () => {
  const keyed = (body: object) =>
    call('/rollouts', { body, headers: { 'idempotency-key': `key ${process.pid}` } });
  const body = { task: 'simple-dff', labels: { a: '1', group: 'keyed' } };
  const answers = await Promise.all([body, body, { ...body, labels: { group: 'keyed', a: '1' } }].map(keyed));
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.uid}`))).toEqual(
    new Set([`201 ${answers[0]!.body.uid}`]),
  );
  expect((await keyed({ ...body, seed: 1 })).status).toBe(422);
  expect((await call('/rollouts?label=group%3Dkeyed')).body.total).toBe(1);
  await call(`POST /rollouts/${answers[0]!.body.name}/cancel`);
  expect(await keyed(body)).toMatchObject({ status: 424, body: { phase: 'Cancelled' } });
});

test('a start that fails says why, and one that is abandoned is cancelled', async () => {
  expect(await call('/rollouts', { body: { task: 'simple-dff', args: { absent: 1 } } })).toMatchObject({
    status: 422,
    body: { message: expect.stringContaining('InvalidArguments') },
  });

  await site.environment('nowhere', { scheduling: { nodeSelector: { absent: 'yes' } } });
  const phases = async () => (await call('/rollouts?task=nowhere')).body.items.map(({ phase }) => phase);
  const hangUp = new AbortController();
  const left = call('/rollouts', { body: { task: 'nowhere' }, signal: hangUp.signal }).catch(() => {});
  await eventually(async () => expect(await phases()).toEqual(['Pending']));
  hangUp.abort();
  await left;
  await eventually(async () => expect(await phases()).toEqual(['Cancelled']));
});

test('disposing of a Rollout cancels it, unless its agent has submitted', async () => {
  const rollyard = new Rollyard({ namespace: site.namespace });
  const [left, handedIn] = await Promise.all([rollyard.start('simple-dff'), rollyard.start('simple-dff')]);
  await site.rollouts.end(handedIn.object, 'submit');
  await Promise.all([left, handedIn].map((rollout) => rollout[Symbol.asyncDispose]()));
  const ended = await Promise.all([left, handedIn].map(({ object }) => site.finished(object)));
  expect(ended.map(({ status }) => status.phase)).toEqual(['Cancelled', 'Graded']);
});

test('nothing that a pod does to a tunnel passes for an outage', async () => {
  const rollout = await site.start();
  const tunnel = await site.gateway.tunnel(rollout.metadata, 'ssh');
  let isSevered = false;
  const closed = new Promise((resolve) => tunnel.on(SEVERED, () => (isSevered = true)).on('close', resolve));
  const client = (await logIn(tunnel)).on('error', () => {});
  // With input unread, the end of sshd is a reset.
  const channel = await runCommand(
    client,
    'setsid sh -c "pkill -STOP sshd; sleep 1; pkill -KILL sshd" >/dev/null 2>&1 & sleep 9',
  );
  channel.on('error', () => {}).write(Buffer.alloc(5e6));
  await closed;
  expect(isSevered).toBe(false);
});
