import { implement, type Handler } from '../../sandbox/server.ts';
import { compileStep, inspectStep, simulateStep } from '../steps.ts';
import { inspect, simulate } from './cocotb.ts';
import { compile } from './compile.ts';

export const verilogHandlers: readonly Handler[] = [
  implement(compileStep, compile),
  implement(simulateStep, simulate),
  implement(inspectStep, inspect),
];
