import * as z from 'zod';
import { Fault, type Verdict } from '../../../operator/api/result.ts';
import type { Files } from '../../../operator/api/submission.ts';
import type { Grader, GradingTools, Material } from '../../grader.ts';
import { parseOptions } from '../../options.ts';
import { SOURCES } from '../steps.ts';
import { judgeStep, prepareStep, type Bench, type Problem } from './steps.ts';
import { verdictOfTally } from './verdict.ts';

const optionsSchema = z.strictObject({
  testbench: z.string(),
  reference: z.string(),
  cpuSeconds: z.int().min(1).max(20).default(20),
});

/** Scores 1 for a design in which a VerilogEval testbench finds no mismatch from start to end, else 0. */
export const verilogEvalGrader: Grader = {
  needs: ['ssh', 'sandbox'],
  optionsSchema,

  vet: problemOf,

  // The problem is tried before any agent exists, so none can make it look broken.
  async setup(episode, { sandbox }) {
    const preparation = await sandbox.run(prepareStep, problemOf(episode));
    if (!preparation.sound)
      throw new Fault('InvalidTask', `This problem is broken upstream: ${preparation.flaw}.`);
    const { bench, samples } = preparation;
    return { collects: [SOURCES], grade: (submission, tools) => grade(bench, samples, submission, tools) };
  },
};

function problemOf({ options, hidden }: Material): Problem {
  const { testbench, reference, cpuSeconds } = parseOptions(optionsSchema, options);
  const read = (path: string): string => {
    const content = hidden.get(path);
    if (!content) throw new Fault('InvalidTask', `${path} is not among the hidden files.`);
    return new TextDecoder().decode(content);
  };
  return { testbench: read(testbench), reference: read(reference), cpuSeconds };
}

async function grade(bench: Bench, samples: number, sources: Files, tools: GradingTools): Promise<Verdict> {
  const { diagnostics, tally } = await tools.sandbox.run(judgeStep, { bench, sources });
  for (const line of diagnostics.split('\n')) if (line !== '') tools.log(line);
  return verdictOfTally(tally, samples);
}
