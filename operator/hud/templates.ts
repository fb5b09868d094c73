// The original environments' templates, and the Tasks that stand for them.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { resolveArgs, type Args } from '../api/args.ts';

/** The Task that a request stands for. */
export interface Choice {
  task: string;
  args: Args;
  /** What the Task's grader options must be, or it would grade something other than what was asked. */
  expects?: { argument: string; option: string; value: unknown };
  /** Arguments that were given, and for which the Task's own prompt and grader stand in. */
  unused?: string[];
  validateMode?: z.infer<typeof validateMode>;
}

export interface Template {
  id: string;
  grader: string;
  /** A JSON Schema. */
  args: object;
  choose(given: Record<string, unknown>): Choice;
}

const validateMode = z.enum(['golden_pass', 'baseline_fail']);

export function schemaOf(defaults: Args, required: string[] = []): object {
  const properties = Object.entries(defaults).map(([name, value]) => [
    name,
    { type: typeof value, ...(!required.includes(name) && { default: value }) },
  ]);
  return {
    type: 'object',
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
}

export function withDefaults(defaults: Args, given: Record<string, unknown>): Args {
  const resolved = resolveArgs(defaults, given);
  if ('problem' in resolved) throw new Error(resolved.problem);
  return resolved.args;
}

/** The first Task has the template's defaults, and takes any arguments that no other has. */
function browser(id: string, tasks: Record<string, Args>, required: string[] = []): Template {
  const rows = Object.entries(tasks);
  const [usual, defaults] = rows[0] as [string, Args];
  return {
    id,
    grader: 'browser',
    args: schemaOf(defaults, required),
    choose(given) {
      const missing = required.find((name) => !Object.hasOwn(given, name));
      if (missing) throw new Error(`Template ${id} needs the argument "${missing}".`);
      const args = withDefaults(defaults, given);
      const [task = usual] = rows.find(([, own]) => isDeepStrictEqual(own, args)) ?? [];
      return { task, args, expects: { argument: 'id', option: 'template', value: id } };
    },
  };
}

/** For a template that is sent its whole task as arguments. */
function described<T>(
  id: string,
  grader: string,
  schema: z.ZodType<T>,
  choose: (args: T) => Choice,
): Template {
  return {
    id,
    grader,
    args: z.toJSONSchema(schema, { io: 'input' }),
    choose(given) {
      const parsed = schema.safeParse(given);
      if (parsed.success) return choose(parsed.data);
      throw new Error(`Template ${id} cannot take these arguments: ${z.prettifyError(parsed.error)}`);
    },
  };
}

function namesOfGiven(args: Record<string, unknown>): string[] {
  return Object.keys(args).filter((name) => args[name]);
}

const verilogArgs = z.strictObject({
  task_id: z.string(),
  description: z.string().optional(),
  test_files: z.array(z.string()).length(1).optional(),
  validate_mode: z.string().nullish(),
});

const gdpvalArgs = z.strictObject({
  task_slug: z.string(),
  deliverable: z.string().optional(),
  prompt: z.string().optional(),
  grader_source: z.string().nullish(),
  rubric: z.unknown().optional(),
});

export const TEMPLATES: readonly Template[] = [
  browser('2048-reach-tile', {
    '2048-reach-512': { target: 512, board_size: 4 },
    '2048-reach-256': { target: 256, board_size: 4 },
  }),
  browser('2048-near-win', { '2048-near-win': { target: 2048 }, '2048-near-win-1024': { target: 1024 } }),
  browser('2048-score', { '2048-score-5000': { target_score: 5000 } }),
  browser('todo-complete', { 'todo-complete-3': { expected_count: 3 } }),
  browser(
    'todo-create',
    {
      'todo-create-groceries': { title: 'Buy groceries' },
      'todo-create-meeting': { title: 'Schedule team meeting' },
    },
    ['title'],
  ),
  browser('todo-completion-rate', {
    'todo-rate-50': { target_rate: 0.5 },
    'todo-rate-80': { target_rate: 0.8 },
  }),
  described('verilog_task', 'verilog', verilogArgs, ({ task_id, description, test_files, validate_mode }) => {
    const mode = validateMode.safeParse(validate_mode).data;
    return {
      // A hint variant differs from its original only in the description.
      task: task_id.replaceAll('_', '-') + (/\bhints?:/i.test(description ?? '') ? '-hints' : ''),
      args: {},
      expects: test_files && { argument: 'test_files', option: 'testbench', value: test_files[0] },
      unused: namesOfGiven({ description, validate_mode: !mode && validate_mode }),
      validateMode: mode,
    };
  }),
  described('gdpval_task', 'office', gdpvalArgs, ({ task_slug, deliverable, ...rest }) => ({
    task: task_slug,
    args: {},
    expects: deliverable
      ? { argument: 'deliverable', option: 'deliverables', value: [deliverable] }
      : undefined,
    unused: namesOfGiven(rest),
  })),
];
