import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parseResults, summariseTraceback } from '../../../graders/verilog/sandbox/cocotb-reports.ts';

const RESULTS = `<testsuites name="results">
  <testsuite name="all" package="all">
    <property name="random_seed" value="7" />
    <testcase name="a/x=&quot;1&quot;" classname="tb" sim_time_ns="10.5" />
    <testcase name="b" classname="tb" sim_time_ns="20">
      <failure error_type="AssertionError" error_msg="secret &lt;testcase name='e'/&gt;" />
    </testcase>
    <testcase name="c" classname="tb" sim_time_ns="0"><failure error_type="SimFailure" /></testcase>
    <testcase name="d" classname="tb" sim_time_ns="0"><skipped /></testcase>
  </testsuite>
</testsuites>`;

test('results keep the name, outcome and duration of each test, and no message', () => {
  expect(parseResults(RESULTS)).toEqual([
    { name: 'a/x="1"', outcome: 'passed', durationNs: 10.5 },
    { name: 'b', outcome: 'failed', durationNs: 20 },
    { name: 'c', outcome: 'interrupted', durationNs: 0 },
    { name: 'd', outcome: 'skipped', durationNs: 0 },
  ]);
});

test('a file that is cut short anywhere has no results', async () => {
  const property = fc.property(fc.nat(RESULTS.length - 1), (length) => {
    expect(parseResults(RESULTS.slice(0, length))).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

const traceback = (...lines: string[]) =>
  ['INFO Running on Icarus', 'Traceback (most recent call last):', ...lines].join('\n');
const frame = (file: string, line: number) =>
  `  File "/tmp/x/${file}", line ${line}, in <module>\n    secret()`;

test.each<[string, string, string | undefined]>([
  [
    'names the exception and the innermost line of the testbench',
    traceback(frame('tb.py', 9), frame('tb.py', 3), frame('model.py', 1), 'ValueError: secret\nSecretError'),
    'ValueError at line 3',
  ],
  [
    'names an exception from elsewhere',
    traceback(frame('regression.py', 1), 'RuntimeError: secret'),
    'RuntimeError',
  ],
  ['copes with being cut short', traceback(frame('tb.py', 3)), 'an exception at line 3'],
  ['is absent without a traceback', 'bash: exec: vvp: not found', undefined],
])('a summary %s', (_name, output, want) => {
  expect(summariseTraceback(output, 'tb.py')).toBe(want);
});
