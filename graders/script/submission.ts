// Which of the workspace's files are the agent's to change.
import type { Entry } from '../../operator/api/archive.ts';
import { MAX_SUBMISSION_BYTES, MAX_SUBMISSION_ENTRIES } from '../../operator/api/limits.ts';
import { Fault } from '../../operator/api/result.ts';
import type { Files } from '../../operator/api/submission.ts';

export function isWithin(path: string, taken: readonly string[]): boolean {
  return taken.some((root) => root === '.' || path === root || path.startsWith(`${root}/`));
}

/** The Task's own files may take half of a submission's limits, so that an agent has room to work. */
export function requireRoom(untouched: readonly Entry[]): void {
  const bytes = untouched.reduce(
    (sum, entry) => sum + ('content' in entry ? entry.content.length : 'size' in entry ? entry.size : 0),
    0,
  );
  if (bytes <= MAX_SUBMISSION_BYTES / 2 && untouched.length <= MAX_SUBMISSION_ENTRIES / 2) return;
  throw new Fault(
    'InvalidTask',
    `grader.options.files takes in ${untouched.length} visible files of ${bytes} bytes, which is over half of ` +
      'what a submission may have. List only what the agent is to change.',
  );
}

/** A stored submission keeps no modes, so any of its files may be run. */
export function runnable(files: Files, taken: readonly string[]): Entry[] {
  return [...files]
    .filter(([path]) => isWithin(path, taken))
    .map(([path, content]) => ({ path, content, executable: true }));
}

/** What to remove so that nothing is left of these paths. The workspace itself stays. */
export function rootsOf(taken: readonly string[], present: Iterable<string>): string[] {
  return taken.includes('.')
    ? [...new Set([...present].map((path) => path.replace(/\/.*/s, '')))]
    : [...taken];
}
