import { failure, type FaultReason, type Outcome } from '../../api/result.ts';
import { awaitsAgent, beganLate, isFinished, type Rollout } from '../../api/rollout.ts';
import { conditionOf, hasEnded } from '../../kube/pod-status.ts';
import type { Pod } from '../../kube/resources.ts';
import { isHeldBack } from './template.ts';

/** By the kubelet's reason for a container that has not run. */
const FAILURES_TO_START: Partial<Record<string, FaultReason>> = {
  ImagePullBackOff: 'AgentError',
  ErrImageNeverPull: 'InvalidAgent',
  InvalidImageName: 'InvalidAgent',
  CreateContainerConfigError: 'InvalidAgent',
  StartError: 'InvalidAgent',
  ContainerCannotRun: 'InvalidAgent',
};

/** A Rollout that has a container agent. */
export interface Observed {
  rollout: Rollout;
  pod: Pod | undefined;
  /** The last time at which a gateway may have been lost. */
  gatewayDownAtMs: number;
}

export type Step =
  | { kind: 'rest' }
  | { kind: 'release' | 'delete'; pod: Pod }
  /** Without a fault, the work is graded. */
  | { kind: 'signOff'; exitCode?: number; fault?: Outcome };

function fail(reason: FaultReason, message: string, exitCode?: number): Step {
  return { kind: 'signOff', exitCode, fault: failure(reason, message) };
}

export function decide({ rollout, pod, gatewayDownAtMs }: Observed): Step {
  const { running, waiting, terminated } = pod?.status?.containerStatuses?.[0]?.state ?? {};
  if (isFinished(rollout)) {
    // One that crashed takes no resources, and keeps its log for as long as the Rollout lasts.
    const isKept = !pod || pod.metadata.deletionTimestamp || (terminated?.exitCode ?? 0) !== 0;
    return isKept ? { kind: 'rest' } : { kind: 'delete', pod };
  }
  if (!awaitsAgent(rollout)) return { kind: 'rest' };

  const isDisrupted = pod && hasEnded(pod) && conditionOf(pod, 'DisruptionTarget')?.status === 'True';
  if (!pod || pod.metadata.deletionTimestamp || isDisrupted)
    return fail('RunnerLost', "The agent's pod was deleted, drained or preempted.");
  // With no disruption, it went past its own limits.
  if (pod.status?.reason === 'Evicted' && !isHeldBack(pod))
    return { kind: 'signOff', exitCode: terminated?.exitCode };
  const { reason = '', message } = terminated ?? waiting ?? {};
  const failureToStart = FAILURES_TO_START[reason];
  if (failureToStart) return fail(failureToStart, `The agent could not be started: ${message}`);
  if (terminated && reason !== 'ContainerStatusUnknown') {
    const { exitCode } = terminated;
    if (rollout.spec.agent?.container?.faultExitCodes.includes(exitCode))
      return fail('AgentError', `The agent exited with ${exitCode}, one of its faultExitCodes.`, exitCode);
    if (exitCode !== 0 && gatewayDownAtMs >= Date.parse(rollout.status.readyAt ?? ''))
      return fail(
        'GatewayUnavailable',
        `The agent exited with ${exitCode}, and may have lost its gateway.`,
        exitCode,
      );
    return { kind: 'signOff', exitCode };
  }
  if (hasEnded(pod)) return fail('RunnerLost', `The agent's pod ended: ${pod.status?.message}`);
  if (rollout.status.phase === 'Grading') {
    return running && !beganLate(rollout, Date.parse(String(running.startedAt)))
      ? { kind: 'signOff' }
      : fail('RunnerLost', 'The clock ran out, and the agent had started late or not at all.');
  }
  return isHeldBack(pod) ? { kind: 'release', pod } : { kind: 'rest' };
}
