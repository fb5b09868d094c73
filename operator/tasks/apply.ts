import { TASKS } from '../api/task.ts';
import type { Kube, Manifest } from '../kube/client.ts';

/** Replaces a Task's spec and labels whole. Merging would keep files that somebody once applied by hand. */
export async function applyTask(
  kube: Kube,
  manifest: Manifest,
): Promise<'created' | 'configured' | 'unchanged'> {
  const before = await kube.get(TASKS, manifest.metadata);
  if (!before) {
    await kube.create(TASKS, manifest.metadata.namespace, manifest);
    return 'created';
  }
  const after = await kube.replace(TASKS, {
    ...manifest,
    metadata: { ...before.metadata, ...manifest.metadata },
  });
  return after.metadata.resourceVersion === before.metadata.resourceVersion ? 'unchanged' : 'configured';
}
