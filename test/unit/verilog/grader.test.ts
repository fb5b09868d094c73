import { describe, expect, test } from '@jest/globals';
import type { Episode } from '../../../graders/grader.ts';
import { SandboxGone, type Sandbox } from '../../../graders/sandbox/client.ts';
import { verilogGrader } from '../../../graders/verilog/grader.ts';
import type { Compilation, Inspection, Simulation, TestResult } from '../../../graders/verilog/steps.ts';
import { filesOf } from '../../fixtures/verilog/files.ts';

const options = { top: 'top', ports: { output: { q: 1 } }, testbench: 'tb.py', tests: ['a', 'b'] };
const episode: Episode = { options, args: { width: 4 }, seed: 7, hidden: filesOf({ 'tb.py': 'secret' }) };
const submission = filesOf({ 'sources/top.sv': 'design' });

interface Replies {
  compile: Compilation;
  simulate: Simulation | Error;
  inspect: Inspection;
}

const ran = (outcomes: Record<string, TestResult['outcome']>): Simulation => ({
  ending: 'succeeded',
  results: Object.entries(outcomes).map(([name, outcome]) => ({ name, outcome, durationNs: 30 })),
});

const refused: Compilation = { accepted: false, diagnostics: 'top.sv:1: syntax error\n', reason: 'No good.' };

function grade(change: Partial<Replies>) {
  const replies: Record<string, unknown> = {
    compile: { accepted: true, diagnostics: '', programPath: '/tmp/program' },
    simulate: ran({ a: 'passed', b: 'passed' }),
    inspect: { imported: true, tests: ['a', 'b', 'c'] },
    ...change,
  };
  const inputs: Record<string, unknown> = {};
  const log: string[] = [];
  const sandbox: Sandbox = {
    async run(step, input) {
      const name = step.name.replace('verilog.', '');
      inputs[name] = input;
      if (replies[name] instanceof Error) throw replies[name];
      return step.output.parse(replies[name]);
    },
    connected: true,
    close() {},
  };
  const verdict = verilogGrader.setup(episode).grade(submission, { sandbox, log: (line) => log.push(line) });
  return { verdict, inputs, log };
}

describe('setup', () => {
  test.each<[string, object, string]>([
    ['a missing testbench', { testbench: 'other.py' }, 'other.py is not among the hidden files'],
    ['no tests', { tests: [] }, 'grader.options.tests:'],
    ['a repeated test', { tests: ['a', 'a'] }, 'expected each test once'],
    ['a mistyped option', { test: ['a'] }, '"test"'],
    ['a port without bits', { ports: { input: { d: 0 } } }, 'grader.options.ports.input.d:'],
    ['a name that is no identifier', { top: 'a b' }, 'grader.options.top:'],
  ])('names %s', (_name, change, message) => {
    expect(() => verilogGrader.setup({ ...episode, options: { ...options, ...change } })).toThrow(
      expect.objectContaining({ reason: 'InvalidTask', message: expect.stringContaining(message) }),
    );
  });
});

describe('grade', () => {
  test.each<[string, Partial<Replies>, number, number[]]>([
    ['every test passes', {}, 1, [1, 1]],
    [
      'a test that is not expected fails',
      { simulate: ran({ a: 'passed', b: 'passed', c: 'failed' }) },
      1,
      [1, 1],
    ],
    ['one test fails', { simulate: ran({ a: 'passed', b: 'failed' }) }, 0, [1, 0]],
    ['one test is interrupted', { simulate: ran({ a: 'passed', b: 'interrupted' }) }, 0, [1, 0]],
    ['one test is skipped', { simulate: ran({ a: 'skipped', b: 'passed' }) }, 0, [0, 1]],
    ['another test stands in for one', { simulate: ran({ a: 'passed', c: 'passed' }) }, 0, [1, 0]],
    ['no test runs', { simulate: ran({}) }, 0, [0, 0]],
    ['the simulator crashes', { simulate: { ending: 'failed' } }, 0, [0, 0]],
    ['the simulator is killed', { simulate: { ending: 'timedOut' } }, 0, [0, 0]],
    ['the design is refused', { compile: refused }, 0, [0, 0]],
  ])('scores when %s', async (_name, replies, reward, [a, b]) => {
    expect(await grade(replies).verdict).toMatchObject({
      reward,
      passed: reward === 1,
      subscores: [
        { name: 'a', value: a },
        { name: 'b', value: b },
      ],
    });
  });

  describe.each<[string, Partial<Replies>]>([
    ['a design that compiles', { simulate: ran({ a: 'passed' }) }],
    ['a design that is refused', { compile: refused }],
  ])('with %s', (_design, replies) => {
    test.each<[string, Inspection, string]>([
      ['does not load', { imported: false, cause: 'SyntaxError' }, 'does not load: SyntaxError'],
      ['lacks an expected test', { imported: true, tests: ['a'] }, 'has no test b'],
    ])('a testbench that %s is a fault', async (_name, inspect, message) => {
      await expect(grade({ ...replies, inspect }).verdict).rejects.toMatchObject({
        reason: 'InvalidTask',
        message: `The testbench tb.py ${message}.`,
      });
    });
  });

  test('the compiler sees no hidden file, and the inspection no submission', async () => {
    const { verdict, inputs } = grade({ compile: refused });
    await verdict;
    const contract = { top: 'top', ports: { input: {}, output: { q: 1 }, inout: {} } };
    expect(inputs).toEqual({
      compile: { contract, sources: submission },
      inspect: {
        contract,
        hidden: episode.hidden,
        path: 'tb.py',
        seed: 7,
        argsJson: '{"width":4}',
        cpuSeconds: 5,
      },
    });
  });

  test('a testbench whose tests all ran needs no inspection', async () => {
    const { verdict, inputs } = grade({ simulate: ran({ a: 'passed', b: 'failed' }) });
    await verdict;
    expect(Object.keys(inputs)).toEqual(['compile', 'simulate']);
  });

  test("the log has the compiler's messages, each test and the verdict", async () => {
    const { verdict, log } = grade({ compile: refused });
    await verdict;
    expect(log).toEqual(['top.sv:1: syntax error', 'a: No result.', 'b: No result.', 'No good.']);
  });

  test('a lost sandbox is left to the sidecar', async () => {
    await expect(grade({ simulate: new SandboxGone() }).verdict).rejects.toThrow(SandboxGone);
  });
});
