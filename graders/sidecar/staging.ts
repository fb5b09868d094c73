import { buffer } from 'node:stream/consumers';
import { archive, entriesOf, openStored } from '../../operator/api/archive.ts';
import { inMiB, MAX_HIDDEN_BYTES } from '../../operator/api/limits.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Assignment } from '../../operator/api/sidecar.ts';
import { readSnapshot, type Files } from '../../operator/api/submission.ts';
import { inlineContent, totalBytes, type TaskFile } from '../../operator/api/task.ts';
import { holdsHiddenFiles, type Grader, type Grading } from '../grader.ts';
import { graderNamed, GRADERS } from '../registry.ts';
import type { Pod } from './pod.ts';
import type { Store } from './store.ts';

export interface Staged {
  grading: Grading;
  /** For a regrade, which has no agent and no workspace. */
  earlierSubmission?: Files;
}

/** Sets the grader up, fills the workspace and sees the task on the screen. A Task that cannot be graded costs no agent any time. */
export async function stage(assignment: Assignment, pod: Pod): Promise<Staged> {
  const { args, seed, prompt, visible, hidden, regrade } = assignment;
  const { name, options } = assignment.grader;
  const grader = graderNamed(name);
  const lacking = unmetNeeds(grader, pod);
  if (lacking.length > 0)
    throw new Fault('InvalidTask', `The ${name} grader needs an Environment with ${lacking.join(' and ')}.`);

  const store = pod.storeFor(assignment);
  const streams = { visible: entriesOf(visible, store.download), hidden: entriesOf(hidden, store.download) };
  const grading = await grader.setup(
    { options, args, seed, prompt, hidden: await load(holdsHiddenFiles(grader) ? hidden : [], store) },
    {
      has: pod.has,
      sandbox: pod.sandbox,
      rooms: pod.rooms,
      streams,
      visible: (isWanted) =>
        load(
          visible.filter(({ path }) => isWanted(path)),
          store,
        ),
      judge: () => pod.judgeFor(assignment),
    },
  );
  if (regrade) return { grading, earlierSubmission: await store.submissionOf(regrade) };

  const [isStaged] = await Promise.all([
    pod.workspace.stage(archive([...(grading.extras ?? []), ...streams.visible])),
    grader.needs.includes('rfb') && pod.screen?.painted(),
  ]);
  if (!isStaged) throw new Fault('InvalidTask', 'The visible files could not be written to /workspace.');
  pod.screen?.startRecording();
  return { grading };
}

/** Does beforehand what it can, down to running code once for nothing: a first run is several times slower. */
export async function warmUp(pod: Pod): Promise<void> {
  await readSnapshot(archive(entriesOf([{ path: 'file', text: 'text' }], () => Promise.reject(new Error()))));
  // Only the script grader's Tasks come to a pod that runs scripts, and its services may want the apps' port.
  if (pod.rooms) return;
  for (const grader of GRADERS.values()) if (unmetNeeds(grader, pod).length === 0) await grader.warmUp?.();
}

function unmetNeeds({ needs }: Grader, { has }: Pod): string[] {
  return needs.filter((need) => !has.includes(need));
}

async function load(files: readonly TaskFile[], store: Store): Promise<Files> {
  const bytes = totalBytes(files);
  if (bytes > MAX_HIDDEN_BYTES) {
    const limit = inMiB(MAX_HIDDEN_BYTES);
    throw new Fault(
      'InvalidTask',
      `The files that the grader reads take ${inMiB(bytes)}, and the limit is ${limit}.`,
    );
  }
  const contents = new Map<string, Buffer>();
  for (const file of files) {
    contents.set(
      file.path,
      file.stored ? await buffer(await openStored(file.stored, store.download)) : inlineContent(file),
    );
  }
  return contents;
}
