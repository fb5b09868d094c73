import { randomBytes } from 'node:crypto';
import { chmodSync, cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { digestOf } from '../../operator/api/digest.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { holdPort } from '../support/ssh.ts';

afterEach(() => site.tidy());

/** A task folder like `simple-dff`, with more files. */
function taskFolder(name: string, files: Record<string, string | Buffer>) {
  const own = { 'task.yaml': 'extends: ../.base\nlabels: {made-by: test}\n', ...files };
  const root = folderWith(
    Object.fromEntries(Object.entries(own).map(([path, content]) => [`${name}/${path}`, content])),
  );
  cpSync('tasks/simple-dff', join(root, '.base'), { recursive: true });
  return join(root, name);
}

// An Eval puts all of the built-in Tasks to the same test.
test('validate passes for the Verilog Tasks, and catches their wrong answers', async () => {
  const tasks = ['simple-counter', 'simple-dff'];
  const { stdout, exitCode } = await site.cli(['validate', ...tasks, '--runs=1', '-o', 'json']);
  expect(JSON.parse(stdout)).toEqual(
    expect.arrayContaining(
      tasks.map((task) =>
        expect.objectContaining({ task, rewards: { reference: 1, none: 0 }, problems: [] }),
      ),
    ),
  );
  const { wrong } = JSON.parse(stdout).find(({ task }) => task === 'simple-dff');
  expect(Object.keys(wrong)).toEqual(readdirSync('tasks/simple-dff/wrong'));
  expect(exitCode).toBe(0);
}, 400_000);

test('validate names a Task whose reference fails, and one that is solved already', async () => {
  await site.cli(['sync', taskFolder('bad-reference', { 'solution/sources/dff.sv': 'module dff;' })]);
  await site.cli(['sync', taskFolder('solved', { 'visible/sources/dff.sv': RIGHT_DFF })]);
  const { stdout, exitCode } = await site.cli(['validate', 'bad-reference', 'solved', '--runs=1']);
  expect(stdout).toMatch(/FAIL +bad-reference\n +reference: scored 0, not 1/);
  expect(stdout).toMatch(/FAIL +solved\n +none: scored 1, not 0/);
  expect(exitCode).toBe(1);
});

test('run exits 0 for any grade, and 1 for a fault', async () => {
  const right = await site.cli([
    'run',
    'simple-dff',
    '--files',
    folderWith({ 'sources/dff.sv': RIGHT_DFF }),
    '-o',
    'json',
  ]);
  expect([right.exitCode, JSON.parse(right.stdout).status.reward]).toEqual([0, 1]);
  expect(await site.cli(['run', 'simple-dff', '--agent', 'none'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Graded (Submitted), reward 0'),
  });
  expect(await site.cli(['run', 'simple-dff', '--arg', 'size=4'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('Failed (InvalidArguments)'),
  });
});

test('start, ssh, submit and logs, which outlive the pod', async () => {
  const { stdout: name } = await site.cli(['start', 'simple-dff', '--seed', '3']);
  expect(
    await site.cli(['ssh', name, '--', 'cat', '>', 'sources/dff.sv;', 'echo', 'no', '>&2;', 'exit', '3'], {
      input: 'module dff(;',
    }),
  ).toMatchObject({
    exitCode: 3,
    stderr: 'no',
  });
  expect((await site.cli(['ssh', name], { input: 'pwd\n' })).stdout).toContain('/workspace');
  expect((await site.cli(['ssh', '-t', name, '--', 'tty'])).stdout).toContain('/dev/pts/');
  expect((await site.cli(['logs', name])).stderr).toContain('is Ready');

  const rollout = JSON.parse((await site.cli(['submit', name, '-o', 'json'])).stdout);
  expect(rollout.status).toMatchObject({ reward: 0, seed: 3 });
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
  expect((await site.cli(['logs', name])).stdout).toMatch(/dff\.sv:1: syntax error/);
  expect(await site.cli(['ssh', name, '--', 'true'])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is Graded'),
  });
});

test('cancel ends a Rollout, and connect with it', async () => {
  const { stdout: name } = await site.cli(['start', 'simple-dff']);
  const held = await holdPort('kubectl', ['rollyard', 'connect', name, '-n', site.namespace]);
  expect(await site.cli(['cancel', name])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('Cancelled'),
  });
  expect((await held.ended()).exitCode).toBe(0);
  expect((await site.cli(['submit', name])).exitCode).toBe(1);
});

test('sync adds and changes a Task with large, binary and oddly named files', async () => {
  const [big, small] = [randomBytes(20_000_000), randomBytes(100)];
  const odd = 'a\u0085b\u2028c\u007f\uFEFF😀\r\n';
  const folder = taskFolder('synced', {
    'visible/data/big.bin': big,
    'visible/-é small.bin': small,
    'visible/odd.dat': odd,
    'visible/run.sh': 'echo ran',
    'hidden/vectors.bin': randomBytes(100_000),
    'solution/notes.bin': randomBytes(100_000),
  });
  chmodSync(join(folder, 'visible/run.sh'), 0o755);
  expect(await site.cli(['sync', folder])).toMatchObject({
    stdout: 'task/synced created\n  19.3 MiB uploaded',
    stderr: '',
  });
  expect((await site.cli(['sync', folder])).stdout).toBe('task/synced unchanged');

  const { stdout } = await site.sh(
    await site.start({ task: 'synced' }),
    './run.sh; sha256sum data/big.bin ./-é* odd.dat | cut -c1-64',
  );
  expect(stdout.split('\n')).toEqual([
    'ran',
    ...[big, small, odd].map((content) => digestOf(content).slice(7)),
  ]);
  expect((await site.run({ task: 'synced' })).status.reward).toBe(1);

  writeFileSync(join(folder, 'visible/odd.dat'), 'new');
  expect((await site.cli(['sync', folder])).stdout).toBe('task/synced configured\n  ~ visible/odd.dat');
  expect((await site.sh(await site.start({ task: 'synced' }), 'cat odd.dat')).stdout).toBe('new');
});

test.each([
  [['run', 'simple-conuter'], /no Task "simple-conuter".*Did you mean simple-counter\?/],
  [['run', 'simple-dff', '-n', 'kube-public'], /does not serve namespace "kube-public"/],
  [['run', 'simple-dff', '--context', 'nowhere'], /no context "nowhere"/],
  [['run', 'simple-dff', '--files', 'no-such-folder'], /no-such-folder is not a folder/],
  [['run', 'simple-dff', '--timeout', '0'], /--timeout.*above 0/],
  [['run', 'simple-dff', '--agent', 'oracle'], /reference, none/],
  [['submit', 'nobody'], /no Rollout "nobody"/],
  [['sync', 'docs'], /no task\.yaml in or below docs/],
])('%j names the mistake, in one line', async (args, message) => {
  const { stdout, stderr, exitCode } = await site.cli(args);
  expect(stderr).toMatch(message);
  expect([exitCode, stdout, stderr.split('\n').length]).toEqual([1, '', 1]);
});
