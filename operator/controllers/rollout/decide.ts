import type { Environment } from '../../api/environment.ts';
import { failure, forfeit, type Outcome } from '../../api/result.ts';
import { awaitsControl, isFinished, isSubmitted, type Rollout } from '../../api/rollout.ts';
import { STOPPED_EXIT_CODE, type Order } from '../../api/sidecar.ts';
import type { Task } from '../../api/task.ts';
import { conditionOf, hasEnded } from '../../kube/pod-status.ts';
import type { Pod } from '../../kube/resources.ts';
import { deathIn, defectOf, endOf } from '../pod/facts.ts';
import type { Obstacle } from '../pool/obstacles.ts';
import { outcomeByControl } from './control.ts';
import { ARRIVAL_GRACE_MS, expiryMs, lastDeadlineMs, startDeadlineMs } from './deadlines.ts';
import { termsOf, type Terms } from './terms.ts';

const UNRECORDED_RECHECK_MS = 1_000;
const CONTROL_RECHECK_MS = 250;

/** The one wait that is no cause for a warning. */
export const POD_STARTING = { reason: 'PodStarting', message: 'A pod is starting.' };

const GATEWAY_DOWN = { reason: 'GatewayUnavailable', message: "None of the gateway's pods is ready." };

export interface Observed {
  rollout: Rollout;
  task?: Task;
  environment?: Environment;
  /** While Pending, a pod that it could have. Afterwards, the pod that it records. */
  pod?: Pod;
  obstacle?: Obstacle;
  gatewayDown?: boolean;
  brokenSinceMs?: number;
  /** For a container agent: whether its pod has a node. `queued` means that other agents have been made for every warm pod. */
  agentPod?: 'queued' | 'missing' | 'unplaced' | 'placed';
  control?: Rollout;
  /** Its Eval has yet to write its result down. */
  isUnrecorded?: boolean;
}

export type Step =
  | { kind: 'claim'; pod: Pod; terms: Terms }
  | { kind: 'placeAgent'; terms: Terms }
  | { kind: 'explain'; reason: string; message: string; untilMs: number }
  | { kind: 'order'; pod: Pod; order: Order }
  | { kind: 'finish'; outcome: Outcome }
  | { kind: 'wait'; untilMs: number }
  | { kind: 'expire' | 'startControl' };

export function decide(observed: Observed, nowMs: number): Step {
  const { rollout } = observed;
  if (isFinished(rollout)) {
    const untilMs = Math.max(expiryMs(rollout), observed.isUnrecorded ? nowMs + UNRECORDED_RECHECK_MS : 0);
    return nowMs >= untilMs ? { kind: 'expire' } : { kind: 'wait', untilMs };
  }
  if (rollout.spec.cancel)
    return finish({ phase: 'Cancelled', reason: 'Cancelled', message: 'Cancelled on request.' });
  if (awaitsControl(rollout)) return decideInDoubt(observed, nowMs);
  return rollout.status.phase === 'Pending' ? decidePending(observed, nowMs) : decideClaimed(observed, nowMs);
}

function finish(outcome: Outcome): Step {
  return { kind: 'finish', outcome };
}

function decidePending(
  { rollout, task, environment, pod, obstacle, gatewayDown, brokenSinceMs, agentPod = 'placed' }: Observed,
  nowMs: number,
): Step {
  const terms = termsOf(rollout, task, environment);
  if ('reason' in terms) {
    const untilMs = Date.parse(rollout.metadata.creationTimestamp) + ARRIVAL_GRACE_MS;
    const mayArrive = (!task || !environment) && nowMs < untilMs;
    return mayArrive ? { kind: 'explain', ...terms, untilMs } : finish(failure(terms.reason, terms.message));
  }

  const untilMs = startDeadlineMs(rollout, brokenSinceMs);
  if (nowMs >= untilMs) {
    const { reason, message } = obstacle ?? rollout.status;
    const limit = rollout.spec.startTimeoutSeconds;
    return finish(failure('StartTimeout', `No pod was ready within ${limit} s. ${reason}: ${message}`));
  }
  // The clock must not start while the endpoints cannot answer.
  if (gatewayDown) return { kind: 'explain', ...GATEWAY_DOWN, untilMs };
  // Only now, or waiting agents could fill a quota and leave no room for the pods that they wait for.
  if (pod && (agentPod === 'missing' || agentPod === 'unplaced')) return { kind: 'placeAgent', terms };
  if (pod && agentPod === 'placed') return { kind: 'claim', pod, terms };
  // The obstacle may be older than the Environment's opt-out.
  if (obstacle?.reason === 'NetworkPolicyNotEnforced' && !terms.environment.spec.network.allowUnenforced) {
    return finish(failure(obstacle.reason, obstacle.message));
  }
  return { kind: 'explain', ...(obstacle ?? POD_STARTING), untilMs };
}

/** The control has deadlines of its own. */
function decideInDoubt({ rollout, control }: Observed, nowMs: number): Step {
  if (!control) return { kind: 'startControl' };
  const outcome = outcomeByControl(rollout, control);
  return outcome ? finish(outcome) : { kind: 'wait', untilMs: nowMs + CONTROL_RECHECK_MS };
}

function decideClaimed({ rollout, pod }: Observed, nowMs: number): Step {
  // A replacement pod would silently erase the agent's work.
  if (!pod) return finish(failure('PodLost', `Pod ${rollout.status.podName} is gone.`));
  const outcome = outcomeOfPod(pod);
  if (outcome) return finish(outcome);

  const untilMs = lastDeadlineMs(rollout);
  if (nowMs >= untilMs) {
    return rollout.status.phase === 'Grading'
      ? finish(failure('GradingTimeout', 'The sidecar wrote no result by the grading deadline.'))
      : finish(failure('SidecarLost', 'The sidecar fell silent, perhaps with its node.'));
  }

  if (endOf(pod, 'grader')) return { kind: 'wait', untilMs };
  const death = deathIn(pod);
  if (death) return { kind: 'order', pod, order: { kind: 'death', death } };
  // After the clock has run out, a submit is the agent's sign-off.
  if (isSubmitted(rollout) && (rollout.status.phase === 'Ready' || rollout.status.reason === 'TimedOut'))
    return { kind: 'order', pod, order: { kind: 'submit', answer: rollout.spec.answer } };
  return { kind: 'wait', untilMs };
}

/** What became of the pod as a whole comes before what became of any container in it. */
function outcomeOfPod(pod: Pod): Outcome | undefined {
  const disruption = conditionOf(pod, 'DisruptionTarget');
  const isGoing = pod.metadata.deletionTimestamp !== undefined || defectOf(pod) !== undefined;
  // The condition alone may be a plan that is later dropped.
  if (disruption?.status === 'True' && isGoing) {
    return failure('PodDisrupted', `${disruption.reason}: ${disruption.message}`);
  }
  if (pod.status?.reason === 'Evicted') {
    return forfeit('Evicted', `The pod was evicted for exceeding its own limits: ${pod.status.message}`);
  }
  if (pod.metadata.deletionTimestamp) return failure('PodLost', `Pod ${pod.metadata.name} was deleted.`);
  // If the kubelet stopped the sidecar, it gives its reason when the pod ends.
  const sidecarCrashed = (endOf(pod, 'grader')?.exitCode ?? STOPPED_EXIT_CODE) !== STOPPED_EXIT_CODE;
  if (hasEnded(pod) || sidecarCrashed) return failure('SidecarLost', defectOf(pod) ?? '');
  return undefined;
}
