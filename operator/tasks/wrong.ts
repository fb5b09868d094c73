import { objectName } from '../api/fields.ts';
import { MAX_WRONG_ANSWERS, MAX_WRONG_FILES, type WrongAnswer } from '../api/task.ts';
import type { Mistake } from '../api/yaml.ts';
import type { LocalFile } from './files.ts';
import type { TaskSettings } from './settings.ts';

export type LocalWrongAnswer = Omit<WrongAnswer, 'files'> & { files: LocalFile[] };

/** One for each folder in `wrong/`, and for each that `task.yaml` lists. Unless that says otherwise, it must score 0. */
export function wrongAnswersOf(listed: TaskSettings['wrong'] = {}, files: LocalFile[]): LocalWrongAnswer[] {
  const settings = new Map(Object.entries(listed));
  const folders = Map.groupBy(files, ({ path }) => path.replace(/\/.*/s, ''));
  return [...new Set([...settings.keys(), ...folders.keys()])].sort().map((name) => ({
    name,
    maxReward: 0,
    ...settings.get(name),
    files: (folders.get(name) ?? []).map((file) => ({ ...file, path: file.path.slice(name.length + 1) })),
  }));
}

export function mistakesInWrongAnswers(answers: readonly LocalWrongAnswer[]): Mistake[] {
  if (answers.length > MAX_WRONG_ANSWERS)
    return [
      { path: ['wrong'], message: `There are ${answers.length}, and the limit is ${MAX_WRONG_ANSWERS}.` },
    ];
  return answers.flatMap((answer) => {
    const message = problemWith(answer);
    return message ? [{ path: ['wrong', answer.name], message }] : [];
  });
}

function problemWith({ name, files, run, answer }: LocalWrongAnswer): string | undefined {
  if (files.some(({ path }) => path === ''))
    return `wrong/${name} must be a folder, which is laid over /workspace.`;
  if (!objectName.safeParse(name).success)
    return `wrong/${name} must be named in up to 63 lower-case letters, digits, "-" and ".".`;
  if (files.length === 0 && !run && !answer)
    return `It needs files in wrong/${name}/, a command in "run", or an "answer".`;
  if (files.length > MAX_WRONG_FILES)
    return `It has ${files.length} files, and the limit is ${MAX_WRONG_FILES}.`;
  return undefined;
}
