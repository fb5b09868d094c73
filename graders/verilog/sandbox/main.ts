import { SHELLS } from '../../sandbox/process.ts';
import { runSandbox } from '../../sandbox/program.ts';
import { implement } from '../../sandbox/server.ts';
import { judgeStep, prepareStep } from '../eval/steps.ts';
import { compileStep, inspectStep, simulateStep } from '../steps.ts';
import { judge, prepare } from './bench.ts';
import { inspect, simulate } from './cocotb.ts';
import { compile, rehearseCompiling } from './compile.ts';

SHELLS.keepSpares();
await rehearseCompiling();

await runSandbox([
  implement(compileStep, compile),
  implement(simulateStep, simulate),
  implement(inspectStep, inspect),
  implement(prepareStep, prepare),
  implement(judgeStep, judge),
]);
