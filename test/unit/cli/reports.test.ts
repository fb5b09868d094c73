import { expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { harmless } from '../../../operator/cli/output.ts';
import { progressOf, reportOn, secondsLeft } from '../../../operator/cli/reports/eval.ts';
import { formatComparison, formatRows } from '../../../operator/cli/reports/results.ts';
import { table } from '../../../operator/cli/reports/table.ts';
import { compare } from '../../../operator/results/comparison.ts';
import { flatten } from '../../../operator/results/flat.ts';
import { summarize } from '../../../operator/results/summary.ts';
import { metadata } from '../../support/objects.ts';
import { AFTER, BEFORE, rowsOf, sideOf } from '../results/rows.ts';

const usage = { steps: 2, inputTokens: 1000, cachedTokens: 200, outputTokens: 50 };
const evalWith = (status: object): any => ({ metadata: metadata('trial'), status });
const completed = (rows: any) => reportOn(evalWith({ phase: 'Completed', ...summarize(rows) }), rows);

test("an agent's text cannot drive a terminal", () => {
  expect(harmless('a\x1b]0;title\x07\r\u009b\n\té')).toBe('a\uFFFD]0;title\uFFFD\uFFFD\uFFFD\n\té');
});

test("a table aligns its cells, and an agent's text stays in one short and harmless line", () => {
  expect(
    table(
      ['A', 'B'],
      [
        ['\x1b[2J\nx', 0],
        [null, 'y'.repeat(500)],
      ],
    ).split('\n'),
  ).toEqual(['A       B', '\uFFFD[2J x  0', `-       ${'y'.repeat(199)}…`]);
});

test("an Eval's report", () => {
  expect(completed(rowsOf(BEFORE, { usage, judge: 'none' }))).toBe(`\
TASK  MEAN   SE     FAULTS  GRADED  PASSED  TOKENS
a     0.625  0.239  0       4/4     2       4,200
b     0.083  0.083  1       3/4     0       4,200
c     1.000  0.000  0       4/4     4       4,200
d     0.500  0.500  2       2/4     1       4,200

Eval    trial: Completed
Mean    0.552 ± 0.189 (standard error); 13 of 16 graded, 3 faults
Pass@k  @1 0.500, @2 0.708, @3 0.667 (3 of 4 Tasks), @4 1.000 (2 of 4 Tasks)
Faults  2 PodLost, such as b: It was PodLost.
        1 RunnerLost, such as d: It was RunnerLost.
Tokens  16,000 in (3,200 cached), 800 out, over 32 steps
Judge   none: Tasks that have a judge were scored by their checks alone`);
});

test('faults alone show no score', () => {
  const report = completed(rowsOf({ a: ['PodLost'] }, { message: '\x1b]0;x\x07' }));
  expect(report).toContain('Mean    none; 0 of 1 graded, 1 fault\n');
  expect(report).toContain('a: \uFFFD]0;x\uFFFD');
  expect(report).not.toContain('0.000');
});

test('an Eval that never began says why', () => {
  const status = { phase: 'Failed', reason: 'TaskNotFound', message: 'No Task.' };
  expect(reportOn(evalWith(status), [])).toBe('trial: Failed (TaskNotFound): No Task.');
});

test('the time left follows the pace so far', () => {
  const from = { atMs: 5_000, ended: 10 };
  expect(secondsLeft(from, { atMs: 25_000, ended: 14 }, 20)).toBe(30);
  expect(secondsLeft(from, { atMs: 25_000, ended: 10 }, 20)).toBeUndefined();
});

test.each([
  [{}, undefined, 'mean - (0 faults), 3 running'],
  [{ meanReward: 0, failed: 1 }, 42, 'mean 0.000 (1 fault), 3 running, about 42s left'],
  [{ reason: 'QuotaExceeded' }, 600, 'mean - (0 faults), QuotaExceeded, about 10m left'],
  [{}, 9000, 'mean - (0 faults), 3 running, about 2.5h left'],
])('the progress of %j', (status, seconds, want) => {
  expect(progressOf({ phase: 'Running', reason: 'Running', running: 3, ...status }, seconds)).toBe(want);
});

const rows = flatten(
  rowsOf({ b: [0], a: ['PodLost'] }, { usage, seed: 0, rollout: { name: 'r', uid: 'u' } }),
);

test("in every format, a fault's reward is no number, and a reward of 0 is", () => {
  const json = JSON.parse(formatRows(rows, 'json'));
  expect(json.map(({ reward, passed }) => [reward, passed])).toEqual([
    [null, null],
    [0, false],
  ]);
  expect(
    formatRows(rows, 'jsonl')
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(json);
  expect(formatRows(rows, 'csv')).toBe(`\
task,attempt,phase,reward,passed,reason,message,judge,tries,seed,steps,inputTokens,cachedTokens,outputTokens,seconds,stop,rollout,version
a,1,Failed,,,PodLost,It was PodLost.,,1,0,2,1000,200,50,,,r,1
b,1,Graded,0,false,Submitted,,,1,0,2,1000,200,50,,,r,1
`);
  expect(formatRows(rows, 'table')).toBe(`\
TASK  ATTEMPT  PHASE   REWARD  PASSED  REASON     TRIES  SEED  STEPS  INPUT  CACHED  OUTPUT  ROLLOUT  MESSAGE
a     1        Failed  -       -       PodLost    1      0     2      1000   200     50      r        It was PodLost.
b     1        Graded  0       false   Submitted  1      0     2      1000   200     50      r        -
`);
});

test('attempts are sorted as numbers', () => {
  const attempts = flatten(rowsOf({ a: Array(11).fill(1) }).reverse()).map(({ attempt }) => attempt);
  expect(attempts).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

test('a comparison, in every format', () => {
  const comparison = compare(sideOf('before', BEFORE), sideOf('after', AFTER));
  expect(formatComparison(comparison, 'table')).toBe(`\
A is before, and B is after.

TASK   MEAN A  FAULTS  GRADED  MEAN B  FAULTS  GRADED  B - A
a      0.625   0       4       0.875   0       4       +0.250
b      0.083   1       3       0.583   1       3       +0.500
c      1.000   0       4       0.750   0       4       -0.250
d      0.500   2       2       1.000   0       2       +0.500
(all)  0.552   3       13      0.802   1       13      +0.250

B - A is +0.250 over 4 Tasks; 95% interval -0.313 to +0.813, which includes 0.
`);
  expect(JSON.parse(formatComparison(comparison, 'json'))).toEqual(comparison);
  const last = { task: '(all)', difference: 0.25, low: -0.312582, high: 0.812582 };
  expect(JSON.parse(formatComparison(comparison, 'jsonl').split('\n')[4]!)).toMatchObject(last);
  expect(parse(formatComparison(comparison, 'csv'), { columns: true, cast: true })).toMatchObject([
    { task: 'a', low: '' },
    { task: 'b' },
    { task: 'c', difference: -0.25 },
    { task: 'd' },
    last,
  ]);
});
