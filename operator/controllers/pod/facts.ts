// What a pod's metadata and status say, as plain questions.
import type { V1ContainerStateTerminated } from '@kubernetes/client-node';
import { GROUP, keyOf } from '../../api/meta.ts';
import type { Claimant, ContainerName, Death } from '../../api/sidecar.ts';
import { hasEnded, statusesOf } from '../../kube/pod-status.ts';
import type { Pod } from '../../kube/resources.ts';
import { poolKey } from './variant.ts';

export const LABELS = {
  environment: `${GROUP}/environment`,
  variant: `${GROUP}/variant`,
  template: `${GROUP}/template`,
  rollout: `${GROUP}/rollout`,
  /** On a container agent's pod: its Rollout's name. */
  agentOf: `${GROUP}/agent-of`,
};

/** Selects the pods of every pool, claimed or not. */
export const POOL_PODS = `${LABELS.environment},${LABELS.template}`;

export function poolOf({ metadata: { namespace, labels = {} } }: Pod): string {
  return poolKey({ namespace, name: labels[LABELS.environment] ?? '' }, labels[LABELS.variant]);
}

export function owningRollout({ metadata }: Pod): Claimant | undefined {
  const name = metadata.labels?.[LABELS.rollout];
  // Deleting with `--cascade=orphan` leaves the label and no owner, so no UID will match.
  return name === undefined ? undefined : { name, uid: metadata.ownerReferences?.[0]?.uid ?? '' };
}

export function rolloutKeyOfAgent({ metadata: { namespace, labels } }: Pod): string {
  return keyOf({ namespace, name: labels?.[LABELS.agentOf] ?? '' });
}

export function hasRunningSidecar({ status }: Pod): boolean {
  const sidecar = status?.containerStatuses?.find(({ name }) => name === 'grader');
  return Boolean(status?.podIP && sidecar?.state?.running);
}

export function endOf(pod: Pod, container: ContainerName | 'kit'): V1ContainerStateTerminated | undefined {
  return statusesOf(pod).find(({ name }) => name === container)?.state?.terminated;
}

function causeOf({ reason, exitCode, message }: V1ContainerStateTerminated): string {
  return [reason, `exit code ${exitCode}`, message?.trim()].filter(Boolean).join(', ');
}

/** `env` is looked at last: once the workspace is handed over, its end no longer matters. */
export function deathIn({ status }: Pod): Death | undefined {
  const deaths = (status?.containerStatuses ?? []).flatMap(({ name, state }) =>
    name !== 'grader' && state?.terminated
      ? [{ container: name as Death['container'], cause: causeOf(state.terminated) }]
      : [],
  );
  return deaths.find(({ container }) => container !== 'env') ?? deaths[0];
}

/** Why the pod can no longer serve a Rollout, if it cannot. */
export function defectOf(pod: Pod): string | undefined {
  if (pod.status?.reason && hasEnded(pod)) return `${pod.status.reason}: ${pod.status.message ?? ''}`;
  const [kit, grader] = [endOf(pod, 'kit'), endOf(pod, 'grader')];
  if (kit?.exitCode) return `The init container failed (${causeOf(kit)}).`;
  // The others follow the sidecar out, so its end is the one that explains.
  const death = grader ? { container: 'grader', cause: causeOf(grader) } : deathIn(pod);
  if (death) return `The ${death.container} container ended (${death.cause}).`;
  return hasEnded(pod) ? 'The pod ended.' : undefined;
}

export function isUsable(pod: Pod): boolean {
  return !pod.metadata.deletionTimestamp && defectOf(pod) === undefined;
}

export function imagesOf({ status }: Pod): Record<string, string> {
  return Object.fromEntries(
    status?.containerStatuses?.map(({ name, image, imageID }) => [name, imageID || image]) ?? [],
  );
}

export function ageMs({ metadata }: Pod, nowMs: number): number {
  return nowMs - Date.parse(metadata.creationTimestamp);
}
