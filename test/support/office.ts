// Grades office Tasks without a cluster: the real grader, and the real sandbox in a process of its own.
import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { Judge } from '../../graders/grader.ts';
import { officeGrader } from '../../graders/office/grader.ts';
import { contentsOf, listFiles } from '../../operator/tasks/files.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { folderWith } from './folders.ts';
import { sharedSandbox } from './sandbox.ts';

export const PYTHON = resolve('.local/office-python/bin/python');

const sandboxProcess = sharedSandbox('office');

/** A built-in Task by its name, or any task folder by its path. */
async function folderOf(task: string, inputs?: string) {
  const [{ settings, files }] = readTaskFolders(resolve('tasks', task)) as [any];
  const own = inputs && listFiles(inputs).map((file) => ({ ...file, path: `reference_files/${file.path}` }));
  return { settings, files: { ...files, visible: own || files.visible } };
}

/** One at a time: all calls in a test file share a sandbox. */
export async function gradeOffice(
  task: string,
  submission: Record<string, Buffer | string>,
  { inputs, judge }: { inputs?: string; judge?: Judge } = {},
) {
  const { settings, files } = await folderOf(task, inputs);
  const sandbox = await sandboxProcess();
  const { grader, args = {}, prompt } = settings;
  const grading = await officeGrader.setup(
    { options: grader.options, args, seed: 0, prompt, hidden: contentsOf(files.hidden) },
    {
      sandbox,
      visible: async (isWanted) => contentsOf(files.visible.filter(({ path }) => isWanted(path))),
      judge: async () => judge,
    },
  );
  const lines: string[] = [];
  const verdict = await grading.grade(
    new Map(Object.entries(submission).map(([path, content]) => [path, Buffer.from(content)])),
    { sandbox, deadlineMs: Date.now() + 60_000, log: (line) => lines.push(line) },
  );
  return { verdict, log: lines.join('\n') };
}

/** Runs a Task's reference solution, and gives its deliverables by path. */
export async function solve(task: string, { inputs }: { inputs?: string } = {}) {
  const { settings, files } = await folderOf(task, inputs);
  const { deliverables } = settings.grader.options as { deliverables: string[] };
  const cwd = folderWith({ 'deliverable/.keep': '' });
  for (const { source, path } of [...files.visible, ...files.solution]) cpSync(source, join(cwd, path));
  await execa(settings.solve, {
    cwd,
    shell: true,
    env: { PATH: `${join(PYTHON, '..')}:${process.env.PATH}` },
  });
  return Object.fromEntries(deliverables.map((path) => [path, readFileSync(join(cwd, path))]));
}
