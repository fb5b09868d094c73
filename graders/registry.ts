import { Fault } from '../operator/api/result.ts';
import { SCRIPT_GRADER } from '../operator/api/script.ts';
import { browserGrader } from './browser/grader.ts';
import type { Grader } from './grader.ts';
import { officeGrader } from './office/grader.ts';
import { scriptGrader } from './script/grader.ts';
import { verilogEvalGrader } from './verilog/eval/grader.ts';
import { verilogGrader } from './verilog/grader.ts';

export const GRADERS: ReadonlyMap<string, Grader> = new Map([
  ['browser', browserGrader],
  ['office', officeGrader],
  [SCRIPT_GRADER, scriptGrader],
  ['verilog', verilogGrader],
  ['verilog-eval', verilogEvalGrader],
]);

export function graderNamed(name: string): Grader {
  const grader = GRADERS.get(name);
  if (grader) return grader;
  throw new Fault(
    'InvalidTask',
    `There is no grader "${name}". The graders: ${[...GRADERS.keys()].join(', ')}.`,
  );
}
