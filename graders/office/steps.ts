// What the office grader asks of the sandbox, in order. sandbox/ holds the code that answers.
import * as z from 'zod';
import type { Args } from '../../operator/api/args.ts';
import type { Files } from '../../operator/api/submission.ts';
import type { Step } from '../sandbox/protocol.ts';
import { READ_LIMIT_MS } from './sandbox/read/limits.ts';

const LOAD_MS = 10_000;
const CHECK_MS = 20_000;
/** An agent at work can slow the sandbox down, and must gain nothing by it. */
const WHILE_AGENT_WORKS_MS = 8 * 24 * 3600_000;

const outcomeSchema = z.object({ problem: z.string().optional() });
export type StepOutcome = z.infer<typeof outcomeSchema>;

export interface Script {
  modules: Files;
  deliverables: string[];
}

/** Imports the check script, and readies the readers for its deliverables. */
export const loadStep: Step<Script, StepOutcome> = {
  name: 'office.load',
  output: outcomeSchema,
  limitMs: LOAD_MS,
};

/** Reads the Task's inputs, and keeps them. */
export const inputsStep: Step<Files, StepOutcome> = {
  name: 'office.inputs',
  output: outcomeSchema,
  limitMs: WHILE_AGENT_WORKS_MS,
};

/** Reads the deliverables, and keeps them. None of the Task's code runs, so what goes wrong is their doing. */
export const readStep: Step<Files, StepOutcome> = {
  name: 'office.read',
  output: outcomeSchema,
  limitMs: READ_LIMIT_MS,
};

const reportSchema = z.object({
  checks: z.record(z.string(), z.object({ value: z.number(), message: z.string().optional() })),
  /** The first few. */
  inventions: z.array(z.string()),
  inventionCount: z.int(),
});
export type Report = z.infer<typeof reportSchema>;

/** Runs the check script. */
export const checkStep: Step<Args, Report> = {
  name: 'office.check',
  output: reportSchema,
  limitMs: CHECK_MS,
};

const exhibitsSchema = z.object({
  deliverable: z.string(),
  reference: z.string(),
  cuts: z.array(z.string()),
});
export type Exhibits = z.infer<typeof exhibitsSchema>;

/** Writes out what the judge reads, in at most so many bytes. */
export const exhibitStep: Step<number, Exhibits> = {
  name: 'office.exhibit',
  output: exhibitsSchema,
  limitMs: CHECK_MS,
};
