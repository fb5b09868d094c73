// What an office Task must bring: its options, its rubric and its check script.
import * as z from 'zod';
import { messageOf } from '../../operator/api/errors.ts';
import { FORMAT_VERSIONS, objectionToVersion } from '../../operator/api/formats.ts';
import { MAX_QUESTIONS } from '../../operator/api/judge.ts';
import { Fault, MAX_NESTED_SUBSCORES } from '../../operator/api/result.ts';
import { relativePath } from '../../operator/api/task.ts';
import { parseYaml } from '../../operator/api/yaml.ts';
import type { Material } from '../grader.ts';
import { parseOptions } from '../options.ts';
import { formatOf, FORMATS } from './document.ts';

export const INPUTS = 'reference_files/';
export const SCRIPT = 'check.ts';
const RUBRIC = 'rubric.yaml';

const MAX_DELIVERABLES = 8;
/** One question is about fabrication. */
const MAX_AXES = MAX_QUESTIONS - 1;

const deliverable = relativePath
  .refine(formatOf, `expected a file that ends in ${FORMATS.join(', ')}`)
  .refine((path) => !path.startsWith(INPUTS), `expected a path outside ${INPUTS}`);

export const optionsSchema = z.strictObject({
  deliverables: z
    .array(deliverable)
    .min(1)
    .max(MAX_DELIVERABLES)
    .refine((paths) => new Set(paths).size === paths.length, 'expected each file once'),
});

const share = z.number().min(0).max(1);
const weight = z.number().positive().max(1e6);

function named<T>(value: z.ZodType<T>, least: number, most: number): z.ZodType<Record<string, T>> {
  return z.record(z.string().min(1).max(100), value).refine((record) => {
    const { length } = Object.keys(record);
    return length >= least && length <= most;
  }, `expected ${least} to ${most} entries`);
}

const rubricSchema = z
  .strictObject({
    version: z
      .literal(FORMAT_VERSIONS.rubric, { error: ({ input }) => objectionToVersion('rubric', input) })
      .optional(),
    checksShare: share.default(1),
    fabricationCap: share.default(0.3),
    checks: named(weight, 1, MAX_NESTED_SUBSCORES),
    axes: named(z.strictObject({ weight, question: z.string().min(1).max(4000) }), 0, MAX_AXES).default({}),
    guidance: z.string().max(16_000).default(''),
  })
  .refine(({ checksShare, axes }) => (checksShare === 1) === (Object.keys(axes).length === 0), {
    path: ['checksShare'],
    error: 'expected less than 1 with axes, and 1 without',
  });
export type Rubric = z.infer<typeof rubricSchema>;

export interface OfficeTask {
  deliverables: string[];
  rubric: Rubric;
}

export function officeTaskOf({ options, hidden }: Material): OfficeTask {
  const { deliverables } = parseOptions(optionsSchema, options);
  const missing = [RUBRIC, SCRIPT].find((path) => !hidden.has(path));
  if (missing) throw new Fault('InvalidTask', `The office grader needs hidden/${missing}.`);
  try {
    return { deliverables, rubric: parseYaml(rubricSchema, String(hidden.get(RUBRIC)), `hidden/${RUBRIC}`) };
  } catch (error) {
    throw new Fault('InvalidTask', messageOf(error));
  }
}
