import { Fault, type Verdict } from '../../operator/api/result.ts';
import type { Files } from '../../operator/api/submission.ts';
import type { Grader, GradingTools, Material } from '../grader.ts';
import { parseOptions } from '../options.ts';
import type { Sandbox } from '../sandbox/client.ts';
import { optionsSchema } from './options.ts';
import { compileStep, inspectStep, simulateStep, SOURCES, type Testbench } from './steps.ts';
import { assessSimulation, assessUntested, type Assessment } from './verdict.ts';

/** A hidden testbench, and the tests in it that a design must pass. */
interface Exam {
  testbench: Testbench;
  tests: string[];
}

/** Scores 1 for a design that passes every expected test of a hidden cocotb testbench, else 0. */
export const verilogGrader: Grader = {
  needs: ['ssh', 'sandbox'],
  optionsSchema,

  vet: examOf,

  warmUp() {
    const options = { top: 'top', ports: { input: { a: 1 } }, testbench: 'test.py', tests: ['test'] };
    examOf({ options, args: {}, hidden: new Map([['test.py', Buffer.alloc(0)]]) });
  },

  setup(episode) {
    const exam = examOf(episode, episode.seed);
    return { collects: [SOURCES], grade: (submission, tools) => grade(exam, submission, tools) };
  },
};

function examOf({ options, args, hidden }: Material, seed = 0): Exam {
  const { top, ports, testbench: path, tests, cpuSeconds } = parseOptions(optionsSchema, options);
  if (!hidden.has(path))
    throw new Fault('InvalidTask', `The testbench ${path} is not among the hidden files.`);
  const argsJson = JSON.stringify(args);
  return { testbench: { contract: { top, ports }, hidden, path, seed, argsJson, cpuSeconds }, tests };
}

async function grade(exam: Exam, submission: Files, tools: GradingTools): Promise<Verdict> {
  const { verdict, complete } = await assess(exam, submission, tools);
  if (!complete) await requireSound(exam, tools.sandbox);
  for (const { name, message = 'Passed.' } of verdict.subscores) tools.log(`${name}: ${message}`);
  tools.log(verdict.message);
  return verdict;
}

async function assess({ testbench, tests }: Exam, sources: Files, tools: GradingTools): Promise<Assessment> {
  const compilation = await tools.sandbox.run(compileStep, { contract: testbench.contract, sources });
  for (const line of compilation.diagnostics.split('\n')) if (line !== '') tools.log(line);
  if (!compilation.accepted) return assessUntested(tests, compilation.reason);

  const { programPath } = compilation;
  return assessSimulation(tests, await tools.sandbox.run(simulateStep, { programPath, testbench, tests }));
}

/** Throws if no design could pass. It never sees the submission, so no submission can cause a fault. */
async function requireSound({ testbench, tests }: Exam, sandbox: Sandbox): Promise<void> {
  const inspection = await sandbox.run(inspectStep, testbench);
  if (!inspection.imported) {
    throw new Fault('InvalidTask', `The testbench ${testbench.path} does not load: ${inspection.cause}.`);
  }
  const missing = tests.filter((name) => !inspection.tests.includes(name));
  if (missing.length > 0) {
    throw new Fault('InvalidTask', `The testbench ${testbench.path} has no test ${missing.join(', ')}.`);
  }
}
