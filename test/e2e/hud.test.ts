// `rollyard hud`, driven as the stock SDK would drive it.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { constants, inflateSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import ssh2 from 'ssh2';
import { WebSocket } from 'ws';
import { enterWithoutLogin } from '../../operator/api/rfb/handshake.ts';
import { Peer } from '../../operator/api/rfb/peer.ts';
import { u16, u32 } from '../../operator/api/rfb/wire.ts';
import { exec } from '../../operator/tools/ssh/connection.ts';
import { eventually } from '../support/eventually.ts';
import { FRAME_LIMIT, HudClient } from '../support/hud.ts';
import { runOver } from '../support/remote.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { holdCli } from '../support/ssh.ts';

const ZLIB = 6;
const DFF = { task_id: 'simple_dff', description: 'A DFF.', test_files: ['tests/test_simple_dff_hidden.py'] };

const serve = (...args: string[]) => holdCli(site, ['hud', '--port', '0', ...args]);
let servers: Record<string, Awaited<ReturnType<typeof serve>>>;

beforeAll(async () => {
  const [verilog, browser, workspace] = await Promise.all([
    serve('verilog'),
    serve('browser'),
    serve('workspace', '--no-judge', '--park', '1'),
  ]);
  servers = { verilog, browser, workspace };
  await site.task('hud-brief', { timeoutSeconds: 1 });
  await site.task('hud-left');
  await site.task('hud-parked', {}, 'medsec-pathology-forms');
});

afterAll(async () => {
  for (const server of Object.values(servers)) server.stop();
  await site.tidy();
});

async function greeted(environment: string, sessionId?: string) {
  const client = new HudClient(servers[environment]!.port);
  return { client, ...(await client.hello(sessionId)) };
}

async function logIn(client: HudClient) {
  const { user, client_key } = client.binding('ssh/2').params;
  const shell = new ssh2.Client().on('error', () => {});
  await once(
    shell.connect({ sock: await client.tunnel('ssh/2'), username: user, privateKey: client_key }),
    'ready',
  );
  return shell;
}

async function lastPhaseOf(task: string) {
  const { items } = JSON.parse(
    await site.kubectl(['get', 'ryro', '-o', 'json', '--sort-by=.metadata.creationTimestamp']),
  );
  return items.findLast(({ spec }: any) => spec.task === task).status.phase;
}

test('verilog: ssh, a heartbeat, a frame too long, and the parked task graded', async () => {
  const { client, ...greeting } = await greeted('verilog');
  expect(await client.start('verilog_task', DFF)).toContain('sources/dff.sv');
  const shell = await logIn(client);
  expect(await runOver(shell, 'cat > sources/dff.sv; pwd; echo oops >&2; exit 3', RIGHT_DFF)).toEqual({
    exitCode: 3,
    stdout: '/workspace\n',
    stderr: 'oops\n',
  });
  expect(await runOver(shell, 'bash -lc "which iverilog verilator pytest"')).toMatchObject({ exitCode: 0 });
  const sleeper = await exec(shell, 'echo asleep; sleep 600');
  await once(sleeper, 'data');
  sleeper.signal('TERM');
  expect((await once(sleeper, 'exit'))[1]).toBe('SIGTERM');

  expect(await client.hello(greeting.session_id)).toEqual(greeting);
  await expect(client.grade('x'.repeat(FRAME_LIMIT))).rejects.toThrow('hung up');
  const { client: again, ...resumed } = await greeted('verilog', greeting.session_id);
  expect(resumed).toEqual(greeting);
  const grade = await again.grade('x'.repeat(FRAME_LIMIT - 100));
  expect(grade).toMatchObject({ score: 1, isError: false, info: { unused_args: ['description'] } });
  expect(grade.subscores).toHaveLength(3);
});

test('verilog: golden_pass, graded by a later connection', async () => {
  const { client } = await greeted('verilog');
  await client.start('verilog_task', { ...DFF, validate_mode: 'golden_pass' });
  await client.leave();
  expect(await (await greeted('verilog')).client.grade()).toMatchObject({ score: 1 });
});

test('a task whose clock ran out keeps its grade', async () => {
  const { client } = await greeted('verilog');
  await client.start('hud-brief');
  await eventually(async () => expect(await lastPhaseOf('hud-brief')).toBe('Graded'));
  expect(await client.grade('Late.')).toMatchObject({ score: 0, info: { reason: 'TimedOut' } });
});

test('browser: discovery and typing over cdp, and a ZLib screenshot and a key over rfb', async () => {
  const { client } = await greeted('browser');
  expect(await client.start('todo-create', { title: 'Oil the gate' })).toContain('"Oil the gate"');
  const url = await client.listen('cdp/1.3');
  const targets: any = await (await fetch(new URL('/json', url))).json();
  const { webSocketDebuggerUrl } = targets.find(({ type }: any) => type === 'page');
  expect(webSocketDebuggerUrl).toContain(`ws://${url.host}/devtools/page/`);
  const page = new WebSocket(webSocketDebuggerUrl).on('error', () => {});
  await once(page, 'open');
  page.send(JSON.stringify({ id: 1, method: 'Input.insertText', params: { text: 'Oil the gate' } }));
  await once(page, 'message');
  const halfClosed = (await client.tunnel('cdp/1.3')).end(
    'GET /json/version HTTP/1.1\r\nHost: localhost\r\n\r\n',
  );
  const version = text(halfClosed);

  const screen = new Peer(await client.tunnel('rfb/3.8'));
  await enterWithoutLogin(screen);
  screen.send([1]);
  const [width, height, format] = [await screen.u16(), await screen.u16(), await screen.read(16)];
  expect([width, height, format[0], format[1]]).toEqual([1280, 800, 32, 24]);
  await screen.skip(await screen.u32());
  screen.send([2, 0, ...u16(1), ...u32(ZLIB), 3, 0, ...[0, 0, width, height].flatMap(u16)]);
  const deflated: Buffer[] = [];
  let bytes = 0;
  for (let left = (await screen.read(4)).readUInt16BE(2); left > 0; left--) {
    const header = await screen.read(12);
    expect([0, ZLIB]).toContain(header.readInt32BE(8));
    if (header.readInt32BE(8) === ZLIB) deflated.push(await screen.read(await screen.u32()));
    else bytes += (await screen.read(header.readUInt16BE(4) * header.readUInt16BE(6) * 4)).length;
  }
  bytes += inflateSync(Buffer.concat(deflated), { finishFlush: constants.Z_SYNC_FLUSH }).length;
  expect(bytes).toBe(width * height * 4);
  screen.send([1, 0].flatMap((down) => [4, down, 0, 0, ...u32(0xff0d)]));

  expect(await version).toContain('Protocol-Version');
  expect(await client.grade()).toMatchObject({ score: 1 });
  await client.leave();
});

test('browser: a Failed Rollout is an error', async () => {
  const { client } = await greeted('browser');
  await expect(client.start('2048-reach-tile', { target: 3 })).rejects.toMatchObject({
    code: -32000,
    message: expect.stringContaining('Failed (InvalidArguments)'),
  });
});

test("workspace: the Task's own checks grade the work", async () => {
  const { client } = await greeted('workspace');
  await client.start('gdpval_task', {
    task_slug: 'medsec-pathology-forms',
    deliverable: 'deliverable/pathology_bulk_forms.xlsx',
    prompt: 'Make the forms.',
    grader_source: 'def grade(*_): return 0.123',
    rubric: {},
  });
  const solution = readFileSync('tasks/medsec-pathology-forms/solution/solve.py', 'utf8');
  expect(await runOver(await logIn(client), 'cat > solve.py; python3 solve.py', solution)).toMatchObject({
    exitCode: 0,
  });
  expect(await client.grade('Done.')).toMatchObject({
    score: 1,
    info: { judge: 'none', unused_args: ['prompt', 'grader_source', 'rubric'] },
  });
});

test('a parked task expires, and stopping the server cancels the rest', async () => {
  const [parked, left] = await Promise.all([greeted('workspace'), greeted('verilog')]);
  await Promise.all([parked.client.start('hud-parked'), left.client.start('hud-left')]);
  await parked.client.leave();
  servers.verilog!.stop();
  for (const task of ['hud-parked', 'hud-left'])
    await eventually(async () => expect(await lastPhaseOf(task)).toBe('Cancelled'));
  await expect(greeted('workspace', parked.session_id)).rejects.toMatchObject({ code: -32600 });
});

test('--print-tasks prints the task file', async () => {
  const { stdout } = await site.cli(['hud', 'browser', '--print-tasks']);
  expect(JSON.parse(stdout)).toContainEqual({
    env: 'browser',
    id: 'todo-rate-80',
    args: { target_rate: 0.8 },
    slug: 'todo-rate-80',
  });
});
