// What a client may start: each of an Environment's Tasks, and the templates that lead to them.
import { isDeepStrictEqual } from 'node:util';
import { renderPrompt, type Args } from '../api/args.ts';
import { objectName } from '../api/fields.ts';
import { shorten } from '../api/status.ts';
import type { Task } from '../api/task.ts';
import { fits, RpcError } from './frames.ts';
import { schemaOf, TEMPLATES, withDefaults, type Choice } from './templates.ts';

/** Tried in turn, until the list fits a frame. */
const DESCRIPTION_LENGTHS = [200, 40, 1];

export interface Catalogue {
  environment: string;
  /** This and `tasks` look in the whole namespace, whatever a Task's Environment. */
  task(name: string): Promise<Task | undefined>;
  tasks(): Promise<Task[]>;
}

export interface TaskRow {
  env: string;
  id: string;
  args: Args;
  slug: string;
}

/** A Task's own name comes before a template's. */
export async function choose(
  catalogue: Catalogue,
  id: string,
  given: Record<string, unknown>,
): Promise<Choice> {
  const own = await find(catalogue, id);
  if (own) return { task: id, args: withDefaults(own.spec.args, given) };

  const template = TEMPLATES.find((each) => each.id === id);
  if (!template) throw new RpcError('params', `Environment "${catalogue.environment}" has no Task "${id}".`);
  const choice = template.choose(given);
  const { grader } = (await find(catalogue, choice.task))?.spec ?? {};
  if (grader?.name !== template.grader) {
    const isServed = (await tasksOn(catalogue)).some(({ spec }) => spec.grader.name === template.grader);
    throw new RpcError(
      isServed ? 'other' : 'params',
      `This ${id} stands for the ${template.grader} Task "${choice.task}", which Environment "${catalogue.environment}" lacks.`,
    );
  }
  const { expects } = choice;
  if (expects && !isDeepStrictEqual(grader.options[expects.option], expects.value)) {
    const [asked, actual] = [expects.value, grader.options[expects.option]].map((each) =>
      JSON.stringify(each),
    );
    throw new Error(`"${expects.argument}" asks for ${asked}, but Task "${choice.task}" grades ${actual}.`);
  }
  return choice;
}

/** The result of `tasks.list`. */
export async function listing(catalogue: Catalogue): Promise<object> {
  const tasks = await tasksOn(catalogue);
  const templates = TEMPLATES.filter(
    ({ id, grader }) =>
      tasks.some(({ spec }) => spec.grader.name === grader) &&
      !tasks.some(({ metadata }) => metadata.name === id),
  ).map(({ id, args }) => ({ id, description: 'A template of the original environment.', args }));

  for (const length of DESCRIPTION_LENGTHS) {
    const entries = tasks.map(({ metadata, spec: { prompt, args } }) => ({
      id: metadata.name,
      description: shorten(renderPrompt(prompt, args).replace(/\s+/g, ' ').trim(), length),
      args: schemaOf(args),
    }));
    const result = { tasks: [...entries, ...templates] };
    if (fits(result)) return result;
  }
  throw new Error(`A list of ${tasks.length} Tasks does not fit in a frame. Use --print-tasks.`);
}

/** The task file for `hud eval`. */
export async function taskRows(catalogue: Catalogue): Promise<TaskRow[]> {
  return (await tasksOn(catalogue)).map(({ metadata: { name }, spec }) => ({
    env: catalogue.environment,
    id: name,
    args: spec.args,
    slug: name,
  }));
}

async function find(catalogue: Catalogue, name: string): Promise<Task | undefined> {
  const task = objectName.safeParse(name).success ? await catalogue.task(name) : undefined;
  return task?.spec.environment === catalogue.environment ? task : undefined;
}

async function tasksOn(catalogue: Catalogue): Promise<Task[]> {
  return (await catalogue.tasks()).filter(({ spec }) => spec.environment === catalogue.environment);
}
