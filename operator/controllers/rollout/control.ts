// A check script gave no verdict. Either it is broken, which must give no score, or the submission broke it,
// which must give no retry. Only a pod that no agent has touched can tell: a Rollout that does nothing.
import { nameStem, type ObjectName } from '../../api/meta.ts';
import { failure, forfeit, type FaultReason, type Outcome } from '../../api/result.ts';
import type { Rollout, RolloutRequest } from '../../api/rollout.ts';
import { fingerprint } from '../fingerprint.ts';

/** Long enough for a group of Rollouts to share it. */
const TTL_SECONDS = 60;

export function controlFor({ metadata, spec, status }: Rollout): { name: ObjectName; spec: RolloutRequest } {
  const episode = {
    task: spec.task,
    taskDigest: status.provenance?.taskDigest,
    args: spec.args,
    seed: status.seed,
  };
  const name = `${nameStem(spec.task, 44)}-control-${fingerprint(episode, 10)}`;
  return {
    name: { namespace: metadata.namespace, name },
    spec: { ...episode, agent: { none: {} }, ttlSecondsAfterFinished: TTL_SECONDS },
  };
}

/** Undefined until the control has finished. */
export function outcomeByControl({ status }: Rollout, control: Rollout): Outcome | undefined {
  const { phase, reason, message } = control.status;
  if (phase === 'Graded') return forfeit('NoVerdict', status.message ?? '');
  if (phase !== 'Failed' && phase !== 'Cancelled') return undefined;
  return failure(
    phase === 'Failed' ? (reason as FaultReason) : 'GraderError',
    `The check gave no verdict, and none for doing nothing either, in ${control.metadata.name}. ${message}`,
  );
}
