import * as z from 'zod';
import type { Args } from '../../operator/api/args.ts';
import { Fault } from '../../operator/api/result.ts';
import { parseOptions } from '../options.ts';
import { MAX_TITLE_LENGTH } from './limits.ts';
import { CHORES, titleSchema } from './todo.ts';

const MAX_TILE = 65_536;

function wholeNumber(min: number, max: number): z.ZodInt {
  return z.int(`a whole number from ${min} to ${max}`).min(min).max(max);
}

function tile(min: number): z.ZodNumber {
  const error = `a power of two from ${min} to ${MAX_TILE}`;
  return z
    .number(error)
    .refine((value) => value >= min && value <= MAX_TILE && Number.isInteger(Math.log2(value)), error);
}

const TITLE_RULE = `one line of at most ${MAX_TITLE_LENGTH} characters, not blank`;

/** Each template's arguments. The lower bounds keep every goal out of reach of doing nothing. */
const TEMPLATES = {
  '2048-reach-tile': z
    .strictObject({ target: tile(8).default(512), board_size: wholeNumber(3, 6).default(4) })
    .refine(({ target, board_size }) => board_size > 3 || target <= 1024, {
      path: ['target'],
      error: 'at most 1024 when board_size is 3',
    }),
  '2048-near-win': z.strictObject({ target: tile(32).default(2048) }),
  '2048-score': z.strictObject({ target_score: wholeNumber(1, 1_000_000).default(5000) }),
  'todo-complete': z.strictObject({ expected_count: wholeNumber(1, CHORES.length).default(3) }),
  'todo-create': z.strictObject({
    title: z
      .string(TITLE_RULE)
      .refine((title) => titleSchema.safeParse(title).success && !/\p{Cc}/u.test(title), TITLE_RULE),
  }),
  'todo-completion-rate': z.strictObject({
    target_rate: z.number('a number above 0 and at most 1').gt(0).max(1).default(0.5),
  }),
};
type Template = keyof typeof TEMPLATES;

/** A template with its validated arguments. */
export type Goal = { [T in Template]: { template: T } & z.infer<(typeof TEMPLATES)[T]> }[Template];

export const optionsSchema = z.strictObject({ template: z.object(TEMPLATES).keyof() });

export function goalOf(options: unknown, args: Args): Goal {
  const { template } = parseOptions(optionsSchema, options);
  const parsed = TEMPLATES[template].safeParse(args, { jitless: true });
  if (!parsed.success) {
    const problems = parsed.error.issues.map((issue) => explain(issue, template, args));
    throw new Fault('InvalidArguments', [...new Set(problems)].join(' '));
  }
  return { template, ...parsed.data } as Goal;
}

function explain(issue: z.core.$ZodIssue, template: Template, args: Args): string {
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys(TEMPLATES[template].shape).join(', ');
    return `Template ${template} has no argument "${issue.keys.join('", "')}". Its arguments: ${known}.`;
  }
  const name = String(issue.path[0]);
  return `Argument "${name}" must be ${issue.message}; it is ${JSON.stringify(args[name]) ?? 'missing'}.`;
}
