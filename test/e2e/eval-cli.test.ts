import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { parseTrace } from '../../operator/api/trace.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { startProvider, stopProvider } from '../support/provider-pod.ts';
import { API_KEY, INPUT_TOKENS } from '../support/provider.ts';
import { site } from '../support/site.ts';

const TASKS = ['simple-counter', 'simple-dff'];
const SECRET = 'agent-cli';

const evaluate = (name: string, args: string[], options = {}) =>
  site.cli(['eval', '--name', name, '--concurrency', '3', ...args], options);
const jsonOf = async (args: string[]) => JSON.parse((await site.cli([...args, '-o', 'json'])).stdout);
const statusOf = async (name: string) =>
  JSON.parse(await site.kubectl(['get', 'ryeval', name, '-o', 'json'])).status;

let solved: Awaited<ReturnType<typeof evaluate>>;
let model: string[];

beforeAll(async () => {
  const provider = startProvider(site);
  solved = await evaluate('cli-solved', [...TASKS, '--agent', 'reference', '--attempts', '2', '--no-judge']);
  await site.kubectl(['create', 'secret', 'generic', SECRET, `--from-literal=apiKey=${API_KEY}`]);
  model = ['--agent', 'openai/agree', '--base-url', (await provider).openai, '--secret', SECRET];
});

afterAll(async () => {
  await site.kubectl(['delete', 'secret', SECRET, '--ignore-not-found']);
  await stopProvider(site);
  await site.tidy();
});

test('eval prints its progress, and then a table for its Tasks and the totals', () => {
  expect(solved.stderr).toContain('4/4  mean 1.000 (0 faults)');
  expect(solved.stdout).toMatch(/^TASK .*\nsimple-counter +1\.000 +0\.000 +0 +2\/2 +2 .*\nsimple-dff /);
  expect(solved.stdout).toContain('1.000 ± 0.000 (standard error); 4 of 4 graded, 0 faults');
  expect(solved.stdout).toContain('@1 1.000, @2 1.000');
  expect(solved.exitCode).toBe(0);
});

test('results and export outlive the Rollouts', async () => {
  await site.kubectl(['delete', 'ryro', '-l', 'rollyard.dev/eval=cli-solved']);
  const rows = await jsonOf(['results', 'cli-solved']);
  expect(rows).toMatchObject(
    TASKS.flatMap((task) =>
      [1, 2].map((attempt) => ({ task, attempt, phase: 'Graded', reward: 1, passed: true })),
    ),
  );
  const csv = (await site.cli(['results', 'eval/cli-solved', '-o', 'csv'])).stdout;
  expect(parse<any>(csv, { columns: true }).map(({ rollout }) => rollout)).toEqual(
    rows.map(({ rollout }) => rollout),
  );

  const folder = join(folderWith(), 'new');
  const read = (path: string) => readFileSync(join(folder, path), 'utf8');
  expect(await site.cli(['export', 'cli-solved', folder])).toMatchObject({ exitCode: 0 });
  expect(readdirSync(folder)).toEqual(['eval.json', 'results.jsonl', ...TASKS]);
  expect(read('results.jsonl')).toBe(
    `${(await site.cli(['results', 'cli-solved', '-o', 'jsonl'])).stdout}\n`,
  );
  expect(read('simple-dff/2/submission/sources/dff.sv')).toBe(
    readFileSync('tasks/simple-dff/solution/sources/dff.sv', 'utf8'),
  );
  expect(JSON.parse(read('simple-dff/2/result.json'))).toMatchObject({ reward: 1, seed: rows[3].seed });
  expect(read('simple-dff/2/grader.log')).toContain('Graded (Submitted)');
  expect(await site.cli(['export', 'cli-solved', folder])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('is not empty'),
  });
});

test("a model's Eval is chosen by label, compared, regraded and exported with its trace", async () => {
  await site.task('cli-copy');
  await site.kubectl(['label', 'rytask', 'cli-copy', 'cli=yes']);
  const flags = [
    '-l',
    'cli in (yes),!absent',
    '--temperature',
    '0.5',
    '--seed',
    '7',
    '--no-judge',
    '-o',
    'json',
  ];
  const { stdout, exitCode } = await evaluate('cli-model', ['simple-dff', ...model, ...flags]);
  expect([exitCode, JSON.parse(stdout)]).toMatchObject([
    0,
    { spec: { seed: 7 }, status: { phase: 'Completed', graded: 2, meanReward: 0, usage: { steps: 2 } } },
  ]);

  const compared = await site.cli(['results', 'cli-model', 'cli-solved']);
  expect(compared.stdout).toContain('B - A is +1.000 over 1 paired attempt');
  expect(compared.stderr).toMatch(/only in cli-model: cli-copy\.\n.*only in cli-solved: simple-counter\./);

  expect(await jsonOf(['regrade', 'cli-model', '--name', 'cli-again'])).toMatchObject({
    spec: { regrade: 'cli-model', judge: 'none', concurrency: 3 },
    status: { phase: 'Completed', graded: 2, meanReward: 0 },
  });
  const folder = folderWith();
  expect(await site.cli(['export', 'cli-again', folder])).toMatchObject({ exitCode: 0 });
  expect(parseTrace(readFileSync(join(folder, 'cli-copy/1/trace.jsonl'), 'utf8'))).toMatchObject([
    { type: 'start', agent: { temperature: 0.5 } },
    { type: 'user' },
    { type: 'reply' },
    { type: 'end', stop: 'Done' },
  ]);
});

test('run takes a model, and a name that an Eval shares must say its kind', async () => {
  expect((await jsonOf(['run', 'simple-dff', '--name', 'cli-solved', ...model])).status.reward).toBe(0);
  expect((await site.cli(['cancel', 'cli-solved'])).stderr).toContain(
    'Say eval/cli-solved or rollout/cli-solved',
  );
  const folder = folderWith();
  expect(await site.cli(['export', 'rollout/cli-solved', folder])).toMatchObject({ exitCode: 0 });
  expect(readdirSync(folder)).toEqual(['results.jsonl', 'rollout.json', 'simple-dff']);
  expect(JSON.parse(readFileSync(join(folder, 'results.jsonl'), 'utf8'))).toMatchObject({
    reward: 0,
    inputTokens: INPUT_TOKENS,
    stop: 'Done',
  });
});

test('an Eval of faults alone has no mean, and exits 1', async () => {
  const { stdout, exitCode } = await evaluate('cli-faults', ['simple-dff', '--agent', 'keyless/model']);
  expect(stdout).toMatch(
    /Mean +none; 0 of 1 graded, 1 fault\nFaults +1 ModelNotConfigured, such as simple-dff: \S/,
  );
  expect(exitCode).toBe(1);
  expect(await jsonOf(['results', 'cli-faults'])).toMatchObject([{ phase: 'Failed', reward: null }]);
});

test('Ctrl-C detaches from an Eval, which can be suspended, followed, resumed and cancelled', async () => {
  const first = evaluate('cli-long', [
    'simple-dff',
    '--agent',
    'none',
    '--attempts',
    '500',
    '--concurrency',
    '1',
  ]);
  await eventually(async () => expect((await statusOf('cli-long')).graded).toBeGreaterThan(0));
  first.kill('SIGINT');
  expect(await first).toMatchObject({
    exitCode: 130,
    stdout: '',
    stderr: expect.stringMatching(
      `rollyard attach cli-long -n ${site.namespace}\n.*rollyard cancel eval/cli-long`,
    ),
  });
  const rows = await jsonOf(['results', 'cli-long']);
  expect([rows.length, rows[0].reward, rows[499]]).toMatchObject([
    500,
    0,
    { phase: 'Pending', reward: null },
  ]);
  expect((await site.cli(['regrade', 'cli-long'])).stderr).toContain('is Running');

  expect((await site.cli(['suspend', 'cli-long'])).stdout).toBe('eval/cli-long suspended');
  const second = site.cli(['attach', 'cli-long']);
  let said = '';
  second.stderr.on('data', (chunk) => (said += chunk));
  await eventually(() => expect(said).toContain('Suspended: '));
  await site.cli(['resume', 'cli-long']);
  await eventually(async () => expect((await statusOf('cli-long')).phase).toBe('Running'));

  const stdout = expect.stringContaining('cli-long: Cancelled');
  expect(await site.cli(['cancel', 'cli-long'])).toMatchObject({ exitCode: 0, stdout });
  expect(await second).toMatchObject({ exitCode: 1, stdout });
  expect((await site.cli(['resume', 'cli-long'])).stderr).toContain('is already Cancelled');
});

test('--detach prints the name alone, and --all selects every Task', async () => {
  const flags = ['--all', '--agent', 'none', '--concurrency', '1', '--no-judge', '--detach'];
  expect(await evaluate('cli-all', flags)).toMatchObject({ exitCode: 0, stdout: 'cli-all' });
  const { spec, status } = await jsonOf(['cancel', 'cli-all']);
  expect([spec.selector, status.phase]).toEqual([{}, 'Cancelled']);
});

test.each([
  [['simple-conuter', '--agent', 'none'], /no Task "simple-conuter"/],
  [['--agent', 'none'], /Name some Tasks/],
  [['-l', 'suite=absent', '--agent', 'none'], /no Task .* matches "suite=absent"/],
  [['-l', '', '--agent', 'none'], /Cannot read "" in the selector/],
  [['--all'], /--agent/],
  [['--all', '--agent', 'oracle'], /reference, none or PROVIDER\/MODEL/],
  [['--all', '--agent', 'none', '--temperature', '1'], /--temperature is for a model/],
  [['--all', '--agent', 'none', '--attempts', '10000'], /at most 100000/],
  [['--all', '--agent', 'none', '--attempts', '0'], /--attempts.*above 0/],
])('eval %j names the mistake, and creates nothing', async (args, message) => {
  const { stdout, stderr, exitCode } = await evaluate('cli-mistake', args);
  expect(stderr).toMatch(message);
  expect([exitCode, stdout, stderr.split('\n').length]).toEqual([1, '', 1]);
  expect(await site.kubectl(['get', 'ryeval', 'cli-mistake', '--ignore-not-found'])).toBe('');
});
