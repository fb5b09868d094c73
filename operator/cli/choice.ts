// Which Tasks a command is about.
import type { EvalRequest } from '../api/eval.ts';
import { selects } from '../api/selector.ts';
import type { Task } from '../api/task.ts';
import { parseSelector } from './selector.ts';
import type { Session } from './session.ts';

export interface ChoiceFlags {
  all?: true;
  selector?: string;
}

export type Choice = Pick<EvalRequest, 'tasks' | 'selector'>;

/** Undefined if the user has chosen nothing. */
export function choiceIn(names: string[], flags: ChoiceFlags): Choice | undefined {
  const tasks = names.length > 0 ? [...new Set(names)] : undefined;
  const selector = flags.selector === undefined ? flags.all && {} : parseSelector(flags.selector);
  return (tasks ?? selector) && { tasks, selector };
}

/** Refuses a name that no Task has, and a selector that matches none. */
export async function chosenTasks(
  session: Session,
  { tasks: names = [], selector }: Choice,
  flags: ChoiceFlags,
): Promise<Task[]> {
  await session.requireServed();
  const known = new Map((await session.tasks()).map((task) => [task.metadata.name, task]));
  for (const name of names) if (!known.has(name)) await session.requireTask(name);

  const selected = [...known.values()].filter((task) => selector && selects(selector, task.metadata.labels));
  if (selector && selected.length === 0) {
    const which = flags.selector === undefined ? '' : ` that matches "${flags.selector}"`;
    throw new Error(`There is no Task in namespace "${session.namespace}"${which}.`);
  }
  return [...new Set([...names.flatMap((name) => known.get(name) ?? []), ...selected])];
}
