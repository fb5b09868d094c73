// What the Verilog grader asks of the sandbox. sandbox/ holds the code that answers.
import * as z from 'zod';
import type { Files } from '../../operator/api/submission.ts';
import type { Step } from '../sandbox/protocol.ts';
import type { Contract } from './options.ts';

/** The folder of the workspace that is graded. */
export const SOURCES = 'sources';

// The longest grading compiles, simulates and then inspects the testbench: 60 seconds in all.
export const COMPILE_WALL_MS = 10_000;
export const SIMULATE_WALL_MS = 30_000;
export const IMPORT_WALL_MS = 10_000;

export interface Design {
  contract: Contract;
  sources: Files;
}

const compilationSchema = z.discriminatedUnion('accepted', [
  z.object({ accepted: z.literal(true), diagnostics: z.string(), programPath: z.string() }),
  z.object({ accepted: z.literal(false), diagnostics: z.string(), reason: z.string() }),
]);
export type Compilation = z.infer<typeof compilationSchema>;

/** Compiles and audits a design. No hidden file is in the sandbox meanwhile. */
export const compileStep: Step<Design, Compilation> = {
  name: 'verilog.compile',
  output: compilationSchema,
  limitMs: COMPILE_WALL_MS,
};

export interface Testbench {
  contract: Contract;
  hidden: Files;
  path: string;
  seed: number;
  argsJson: string;
  cpuSeconds: number;
}

export interface TestRun {
  programPath: string;
  testbench: Testbench;
  tests: string[];
}

// It has no text but the name, so nothing hidden can travel in it.
const testResultSchema = z.object({
  name: z.string(),
  outcome: z.enum(['passed', 'failed', 'interrupted', 'skipped']),
  durationNs: z.number(),
});
export type TestResult = z.infer<typeof testResultSchema>;

const simulationSchema = z.discriminatedUnion('ending', [
  z.object({ ending: z.literal('succeeded'), results: z.array(testResultSchema) }),
  z.object({ ending: z.enum(['failed', 'timedOut']) }),
]);
export type Simulation = z.infer<typeof simulationSchema>;

/** Runs tests against a compiled design, which it then deletes. */
export const simulateStep: Step<TestRun, Simulation> = {
  name: 'verilog.simulate',
  output: simulationSchema,
  limitMs: SIMULATE_WALL_MS,
};

const inspectionSchema = z.discriminatedUnion('imported', [
  z.object({ imported: z.literal(true), tests: z.array(z.string()) }),
  z.object({ imported: z.literal(false), cause: z.string() }),
]);
export type Inspection = z.infer<typeof inspectionSchema>;

/** Lists a testbench's tests, with no submission involved. Throws if the toolchain is broken. */
export const inspectStep: Step<Testbench, Inspection> = {
  name: 'verilog.inspect',
  output: inspectionSchema,
  limitMs: COMPILE_WALL_MS + IMPORT_WALL_MS,
};
