// Why a pool has no pod to give. The first check that objects supplies the reason.
import { statusesOf, unschedulable } from '../../kube/pod-status.ts';
import { ageMs } from '../pod/facts.ts';
import type { Spare } from './decide.ts';

export interface Obstacle {
  reason:
    | 'QuotaExceeded'
    | 'PodRejected'
    | 'Unschedulable'
    | 'ImagePullFailed'
    | 'PodCrashed'
    | 'PodStuck'
    | 'NetworkPolicyNotEnforced';
  message: string;
}

/** A start that takes longer than this is worth explaining. */
const SLOW_START_MS = 15_000;

type Check = (spare: Spare, nowMs: number) => Obstacle | undefined;

const exposed: Check = ({ sidecar }) => {
  if (sidecar?.phase !== 'exposed') return undefined;
  return {
    reason: 'NetworkPolicyNotEnforced',
    message:
      'This cluster does not enforce NetworkPolicy: a pod reached a port that its policy forbids, so an agent ' +
      'could look answers up. Use a network plugin that enforces it, or accept the risk by setting ' +
      'spec.network.allowUnenforced on the Environment (in the chart: environments.NAME.network.allowUnenforced).',
  };
};

const unplaced: Check = ({ pod }) => unschedulable(pod);

const containerBlocked: Check = ({ pod }) => {
  for (const { name, image, state } of statusesOf(pod)) {
    const { reason, message } = state?.waiting ?? {};
    if (reason === undefined || reason === 'ContainerCreating' || reason === 'PodInitializing') continue;
    return reason.includes('Image')
      ? { reason: 'ImagePullFailed', message: `Cannot pull ${image}: ${message ?? reason}` }
      : { reason: 'PodStuck', message: `The ${name} container cannot start: ${message ?? reason}` };
  }
  return undefined;
};

const slow: Check = ({ pod, sidecar }, nowMs) => {
  if (sidecar?.phase === 'warm' || ageMs(pod, nowMs) < SLOW_START_MS) return undefined;
  if (sidecar?.phase === 'unreachable') return { reason: 'PodStuck', message: sidecar.message };
  const waitingFor =
    sidecar?.phase === 'starting' ? sidecar.waitingFor : 'its node, which may be pulling images';
  return { reason: 'PodStuck', message: `Pod ${pod.metadata.name} is still waiting for ${waitingFor}.` };
};

export function obstacleAmong(spares: readonly Spare[], nowMs: number): Obstacle | undefined {
  for (const check of [exposed, containerBlocked, unplaced, slow]) {
    for (const spare of spares) {
      const obstacle = check(spare, nowMs);
      if (obstacle) return obstacle;
    }
  }
  return undefined;
}

export function obstacleInRefusal(refusal: string): Obstacle {
  // The object's name differs on every try, and would make the same refusal look new.
  const message = refusal.replace(/^[\w.]+ "[^"]*" is \w+: /, '');
  return { reason: /(exceeded|failed) quota/.test(message) ? 'QuotaExceeded' : 'PodRejected', message };
}

/** Whether an obstacle is more than a lack of room, so that waiting longer may never help. */
export function isDefect(obstacle: Obstacle | undefined): boolean {
  return obstacle !== undefined && obstacle.reason !== 'QuotaExceeded' && obstacle.reason !== 'Unschedulable';
}
