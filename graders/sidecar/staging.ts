import { buffer } from 'node:stream/consumers';
import { archive, entriesOf, openStored } from '../../operator/api/archive.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import { inlineContent, type TaskFile } from '../../operator/api/task.ts';
import type { Grading } from '../grader.ts';
import { graderNamed, GRADERS } from '../registry.ts';
import type { Store } from './store.ts';
import type { Workspace } from './workspace.ts';

/** Sets the grader up and fills the workspace. A Task that cannot be graded costs no agent any time. */
export async function stage(assignment: Assignment, workspace: Workspace, store: Store): Promise<Grading> {
  const { grader, args, seed } = assignment;
  const hidden = await load(assignment.hidden, store);
  const grading = graderNamed(grader.name).setup({ options: grader.options, args, seed, hidden });
  if (await workspace.stage(archive(entriesOf(assignment.visible, store.download)))) {
    return grading;
  }
  throw new Fault('InvalidTask', 'The visible files could not be written to /workspace.');
}

/** Runs staging's code once for nothing, since a first run is several times slower and a client waits for it. */
export async function rehearseStaging(): Promise<void> {
  await buffer(archive(entriesOf([{ path: 'file', text: 'text' }], () => Promise.reject(new Error()))));
  for (const grader of GRADERS.values()) grader.rehearse?.();
}

async function load(files: readonly TaskFile[], store: Store): Promise<Map<string, Buffer>> {
  const contents = new Map<string, Buffer>();
  for (const file of files) {
    contents.set(
      file.path,
      file.stored ? await buffer(await openStored(file.stored, store.download)) : inlineContent(file),
    );
  }
  return contents;
}
