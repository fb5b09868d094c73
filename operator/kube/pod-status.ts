import type { V1ContainerStatus } from '@kubernetes/client-node';
import type { Pod } from './resources.ts';

export function statusesOf({ status }: Pod): V1ContainerStatus[] {
  return [...(status?.initContainerStatuses ?? []), ...(status?.containerStatuses ?? [])];
}

export function hasEnded({ status }: Pod): boolean {
  return status?.phase === 'Failed' || status?.phase === 'Succeeded';
}

export function conditionOf(
  { status }: Pod,
  type: string,
): { status: string; reason?: string; message?: string } | undefined {
  return status?.conditions?.find((condition) => condition.type === type);
}

/** What the scheduler says, if it has found no node. */
export function unschedulable(pod: Pod): { reason: 'Unschedulable'; message: string } | undefined {
  const scheduled = conditionOf(pod, 'PodScheduled');
  return scheduled?.status === 'False'
    ? { reason: 'Unschedulable', message: scheduled.message ?? '' }
    : undefined;
}
