// What the controller keeps of the objects that come in thousands. So it may patch them, and must never write one back whole.
import type { V1ContainerStatus } from '@kubernetes/client-node';
import type { Rollout } from '../api/rollout.ts';
import type { Pod } from '../kube/resources.ts';
import { RELEASED } from './agent/template.ts';

const TELLING_CONDITIONS = ['PodScheduled', 'DisruptionTarget'];

export function trimPod({ metadata, spec, status = {} }: Pod): Pod {
  const { phase, reason, message, podIP, conditions, initContainerStatuses, containerStatuses } = status;
  const released = metadata.annotations?.[RELEASED];
  return {
    metadata: { ...metadata, annotations: released === undefined ? undefined : { [RELEASED]: released } },
    spec: { nodeName: spec?.nodeName, containers: [] },
    status: {
      phase,
      reason,
      message,
      podIP,
      conditions: conditions?.filter(({ type }) => TELLING_CONDITIONS.includes(type)),
      initContainerStatuses: initContainerStatuses?.map(trimContainer),
      containerStatuses: containerStatuses?.map(trimContainer),
    },
  };
}

function trimContainer({
  name,
  image,
  imageID,
  state,
  ready,
  restartCount,
}: V1ContainerStatus): V1ContainerStatus {
  return { name, image, imageID, state, ready, restartCount };
}

/** Once a Rollout has left Pending, much of its status is only for its client. A container agent has yet to be told its task. */
export function trimRollout(rollout: Rollout): Rollout {
  const { metadata, spec, status } = rollout;
  if (status.phase === 'Pending') return rollout;
  const { prompt, endpoints, provenance, conditions: _conditions, subscores: _subscores, ...rest } = status;
  return {
    metadata: { ...metadata, annotations: undefined },
    spec,
    status: {
      provenance: provenance && { ...provenance, images: {} },
      ...(spec.agent?.container && { prompt, endpoints }),
      ...rest,
    },
  };
}
