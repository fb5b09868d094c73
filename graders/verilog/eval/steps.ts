// What the VerilogEval grader asks of the sandbox. ../sandbox/bench.ts answers.
import * as z from 'zod';
import type { Files } from '../../../operator/api/submission.ts';
import type { Step } from '../../sandbox/protocol.ts';
import { contractSchema } from '../options.ts';
import { COMPILE_WALL_MS, SIMULATE_WALL_MS } from '../steps.ts';

/** The modules that every upstream testbench compares. */
export const DESIGN = 'TopModule';
export const REFERENCE = 'RefModule';

/** The testbenches' unit. No precision is finer, so programs that are compiled apart count time alike. */
export const TIMESCALE = '1ps/1fs';

export interface Problem {
  testbench: string;
  reference: string;
  cpuSeconds: number;
}

/** Whether a change of input reaches the reference and the design before the testbench's own code, or after it. */
export const TURNS = ['first', 'last'] as const;
export type Turn = (typeof TURNS)[number];

/** A compiled testbench with its reference, and an empty place for a design. */
const benchSchema = z.object({
  contract: contractSchema,
  program: z.string(),
  turn: z.enum(TURNS),
  cpuSeconds: z.int(),
});
export type Bench = z.infer<typeof benchSchema>;

const preparationSchema = z.discriminatedUnion('sound', [
  z.object({ sound: z.literal(true), bench: benchSchema, samples: z.int() }),
  z.object({ sound: z.literal(false), flaw: z.string() }),
]);
export type Preparation = z.infer<typeof preparationSchema>;

/** Compiles a problem and tries its reference, with no submission involved. It leaves no file behind. */
export const prepareStep: Step<Problem, Preparation> = {
  name: 'verilog-eval.prepare',
  output: preparationSchema,
  limitMs: 2 * COMPILE_WALL_MS + TURNS.length * SIMULATE_WALL_MS,
};

export interface Trial {
  bench: Bench;
  sources: Files;
}

// It holds nothing that a simulation prints, so nothing hidden can travel in it.
const tallySchema = z.discriminatedUnion('ending', [
  z.object({ ending: z.literal('succeeded'), mismatches: z.int(), samples: z.int() }),
  z.object({ ending: z.literal('refused'), reason: z.string() }),
  z.object({ ending: z.enum(['failed', 'timedOut']) }),
]);
export type Tally = z.infer<typeof tallySchema>;

const judgementSchema = z.object({ diagnostics: z.string(), tally: tallySchema });
export type Judgement = z.infer<typeof judgementSchema>;

/** Compiles a design, while no hidden file is on the sandbox's disk, and runs the bench against it. */
export const judgeStep: Step<Trial, Judgement> = {
  name: 'verilog-eval.judge',
  output: judgementSchema,
  limitMs: COMPILE_WALL_MS + SIMULATE_WALL_MS,
};
