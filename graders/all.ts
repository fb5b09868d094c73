// A line for each grader, under the name that a Task's `grader.name` gives.
export { browserGrader as browser } from './browser/grader.ts';
export { officeGrader as office } from './office/grader.ts';
export { scriptGrader as script } from './script/grader.ts';
export { verilogEvalGrader as 'verilog-eval' } from './verilog/eval/grader.ts';
export { verilogGrader as verilog } from './verilog/grader.ts';
