import { site } from './site.ts';

export const BUSYBOX = 'busybox:1.37';

/** An Environment of a stock image, until the site is tidied. */
export function stockEnvironment(name: string, image: string, changes = {}) {
  return site.environment(name, { images: { env: image }, ...changes });
}

/** A Task with a check script, which takes the folder `work` from the agent. */
export async function scriptTask(environment: string, options: object, changes = {}) {
  const task = `script-${Math.random().toString(36).slice(2, 8)}`;
  const grader = { name: 'script', options: { files: ['work'], ...options } };
  await site.task(task, {
    environment,
    grader,
    visible: [],
    hidden: [],
    solution: [],
    wrong: [],
    ...changes,
  });
  return { task };
}
