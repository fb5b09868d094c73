// Grades imported problems without a cluster: the real grader, and the real sandbox in a process of its own.
import { resolve } from 'node:path';
import { graderNamed } from '../../graders/registry.ts';
import { contentsOf } from '../../operator/tasks/files.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { readDataset } from '../../operator/tasks/verilog-eval/dataset.ts';
import { taskOf } from '../../operator/tasks/verilog-eval/task.ts';
import { writeTasks } from '../../operator/tasks/verilog-eval/write.ts';
import { folderWith } from './folders.ts';
import { sharedSandbox } from './sandbox.ts';

export const OWN_DATASET = 'test/fixtures/verilog-eval';
/** Upstream's problems are not ours to ship. */
export const UPSTREAM = process.env.ROLLYARD_VERILOG_EVAL;

const sandboxProcess = sharedSandbox('verilog', {
  PATH: `${resolve('.local/icarus/bin')}:${process.env.PATH}`,
});

/** Gives the folder that holds the task folders. */
export async function imported(dataset: string, change = {}) {
  const out = folderWith();
  const { problems } = await readDataset(dataset);
  writeTasks(
    problems.map((problem) => taskOf({ ...problem, ...change })),
    out,
  );
  return out;
}

/** Sets a Task up once, for any number of submissions. */
export async function setUp(folder: string, options = {}) {
  const [{ settings, files }] = readTaskFolders(folder) as [any];
  const sandbox = await sandboxProcess();
  const { grader, prompt } = settings;
  const grading = await graderNamed(grader.name).setup(
    {
      options: { ...grader.options, ...options },
      args: {},
      seed: 0,
      prompt,
      hidden: contentsOf(files.hidden),
    },
    { sandbox, visible: async () => new Map(), judge: async () => undefined },
  );
  async function submit(submission: Map<string, Buffer>) {
    const lines: string[] = [];
    const verdict = await grading.grade(submission, {
      sandbox,
      deadlineMs: Date.now() + 60_000,
      log: (line) => lines.push(line),
    });
    return { ...verdict, log: lines.join('\n') };
  }
  return {
    answer: (text: string) => submit(new Map([['sources/TopModule.sv', Buffer.from(text)]])),
    reference: async () => submit(contentsOf(files.solution)),
    untouched: async () => submit(contentsOf(files.visible)),
  };
}
