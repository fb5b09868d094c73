// The checks that use the installation: one real Rollout, and one question to the judge.
import { randomBytes } from 'node:crypto';
import { API_VERSION } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import { SCRIPT_GRADER } from '../../api/script.ts';
import { TASKS } from '../../api/task.ts';
import type { Session } from '../session.ts';
import { fail, note, ok, type Finding } from './finding.ts';

export interface TrialFlags {
  environment: string;
  timeout: number;
}

const GRADER = {
  name: SCRIPT_GRADER,
  options: { files: [], command: 'untrusted true && echo 1 > $ROLLYARD_VERDICT' },
};

/** By what the status says, the first match first. */
const ADVICE: [RegExp, string][] = [
  [/EnvironmentNotFound/, 'Name one that exists with --environment.'],
  [/ImagePullFailed/, "Check the Environment's images and pull secrets, or the chart's `images`."],
  [
    /NetworkPolicyNotEnforced/,
    'Install a network plugin that enforces NetworkPolicy, such as Calico or Cilium.',
  ],
  [
    /waiting for the API server/,
    "Pods cannot reach the API server. Under Cilium, whose address rules do not match it, set the chart's `cilium: true`.",
  ],
  [
    /waiting for the gateway|cannot reach the sidecar/,
    "Another NetworkPolicy, or a mesh, stands between Rollouts' pods and Rollyard's namespace. Allow ports 8080 and 7070.",
  ],
  [/PodRejected/, 'An admission policy or a LimitRange refuses the pod. Change that, or the Environment.'],
  [/QuotaExceeded|Unschedulable/, "Make room, or lower the Environment's resources."],
  [/StoreUnavailable/, "Check the store's volume or bucket. The gateway's log has more."],
  [/Queued/, 'The controller has not looked at it. Read its log.'],
];
/** Waiting longer would not help. */
const HOPELESS = /^(ImagePullFailed|PodRejected|PodCrashed)|waiting for the (API server|gateway)/;

const summary = ({ status }: Rollout): string => `${status.reason}: ${status.message}`;

export function findingOf(rollout: Rollout): Finding {
  const { reward, networkPolicy } = rollout.status;
  if (reward !== 1) {
    const advice = ADVICE.find(([pattern]) => pattern.test(summary(rollout)))?.[1];
    return fail(
      summary(rollout),
      advice ?? "Read the controller's log, and `kubectl describe` the Environment's pods.",
    );
  }
  return networkPolicy === 'Enforced'
    ? ok('Its images ran, NetworkPolicy held, and its sidecar reached the store and the API server.')
    : note(
        'It was graded, but NetworkPolicy is not enforced, so agents can look answers up.',
        'Install a network plugin that enforces it, and drop `allowUnenforced`.',
      );
}

export async function trial(
  { kube, namespace, rollouts }: Session,
  { environment, timeout }: TrialFlags,
): Promise<Finding> {
  const name = `doctor-${randomBytes(3).toString('hex')}`;
  const task = await kube.create(TASKS, namespace, {
    apiVersion: API_VERSION,
    kind: 'Task',
    metadata: { name },
    spec: { environment, prompt: 'None.', grader: GRADER },
  });
  try {
    let latest = await rollouts.create({ task: name, submit: true, startTimeoutSeconds: timeout }, name);
    const isOver = (rollout: Rollout): boolean =>
      rollout.status.finishedAt !== undefined || HOPELESS.test(summary(rollout));
    // Without a controller, no deadline would ever pass.
    const patience = new Promise((resolve) => setTimeout(resolve, timeout * 1000).unref());
    const watching = rollouts.until(latest, (rollout) => isOver((latest = rollout)));
    await Promise.race([watching, patience]);
    const finding = findingOf(latest);
    await Promise.allSettled([rollouts.delete(latest), watching]);
    return finding;
  } finally {
    await kube.delete(TASKS, task);
  }
}

export async function judge(session: Session): Promise<Finding> {
  const { model, problem } = await (await session.gateway()).checkJudge(session.namespace);
  if (model === '')
    return note('There is none, so office Tasks need --no-judge.', "Set the chart's `judge.model`.");
  return problem
    ? fail(
        `${model}: ${problem}`,
        "Check the chart's `judge.providers`, its Secret, and the gateway's way out.",
      )
    : ok(`${model} answers.`);
}
