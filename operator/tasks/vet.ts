import { join } from 'node:path';
import { holdsHiddenFiles } from '../../graders/grader.ts';
import { graderNamed, GRADERS } from '../../graders/registry.ts';
import { messageOf } from '../api/errors.ts';
import { Fault } from '../api/result.ts';
import { hiddenExcess } from '../api/script.ts';
import { mistakesIn, type FieldPath } from '../api/yaml.ts';
import { contentsOf } from './files.ts';
import type { TaskFolder } from './folder.ts';

const OPTIONS = ['grader', 'options'];

/** Asks the Task's grader what it can tell of a mistake, without running any of the Task's code. */
export function vet(folder: TaskFolder): void {
  const { settings, files, explain, faulty } = folder;
  if (!settings.grader || faulty.includes('grader')) return;
  const { name, options } = settings.grader;

  const parsed = GRADERS.get(name)?.optionsSchema.safeParse(options, {
    error: ({ input }) => (input === undefined ? 'missing field' : undefined),
  });
  const lines = mistakesIn(parsed?.error).map(({ path, message }) =>
    explain({ path: [...OPTIONS, ...path], message }),
  );
  const bytes = files.hidden.reduce((sum, { size }) => sum + size, 0);
  const excess = hiddenExcess(bytes, name);
  if (excess) lines.push(`${join(folder.path, 'hidden')} takes ${excess}`);
  if (lines.length > 0) throw new Error(lines.join('\n'));
  if (faulty.includes('args')) return;

  const hidden = contentsOf(holdsHiddenFiles(GRADERS.get(name)) ? files.hidden : []);
  try {
    graderNamed(name).vet?.({ options, args: settings.args ?? {}, hidden });
  } catch (error) {
    const placed = messageOf(error)
      .split('\n')
      .map((message) => inHiddenFile(message, folder) ?? explain({ path: fieldOf(error, folder), message }));
    throw new Error(placed.join('\n'));
  }
}

/** A grader knows a file as `hidden/PATH`, and an editor by where it is. */
function inHiddenFile(message: string, { files }: TaskFolder): string | undefined {
  const file = files.hidden.find(({ path }) => message.startsWith(`hidden/${path}:`));
  return file && file.source + message.slice(`hidden/${file.path}`.length);
}

/** The argument that a grader's complaint names, or the option whose value it quotes. */
function fieldOf(error: unknown, { settings: { grader, args = {} } }: TaskFolder): FieldPath {
  if (!grader || !GRADERS.has(grader.name)) return ['grader', 'name'];
  const words: unknown[] = messageOf(error).split(/[\s"]+/);
  if (error instanceof Fault && error.reason === 'InvalidArguments')
    return [
      'args',
      ...Object.keys(args)
        .filter((name) => words.includes(name))
        .slice(0, 1),
    ];
  const quoted = Object.keys(grader.options).filter((name) => words.includes(grader.options[name]));
  return [...OPTIONS, ...quoted.slice(0, 1)];
}
