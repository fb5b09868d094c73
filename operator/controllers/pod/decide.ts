import { ownedBy } from '../../api/meta.ts';
import { awaitsControl, isFinished, type Rollout } from '../../api/rollout.ts';
import type { Claimant } from '../../api/sidecar.ts';
import type { Pod } from '../../kube/resources.ts';
import { activeDeadlineSeconds } from '../rollout/deadlines.ts';
import type { Heard } from '../sidecars.ts';
import { defectOf, hasRunningSidecar, LABELS, owningRollout } from './facts.ts';
import { DO_NOT_DISRUPT } from './template.ts';

const UNREACHABLE_LIMIT_MS = 5 * 60_000;

export interface Observed {
  pod: Pod;
  sidecar: Heard | undefined;
  /** The Rollout that records the pod, owns it, or was given it by the sidecar. */
  claimant: Claimant | undefined;
  /** The present Rollout of the claimant's name. */
  rollout: Rollout | undefined;
}

export type Step =
  | { kind: 'rest' | 'greet' | 'retire' | 'delete' }
  | { kind: 'adopt'; patch: object }
  /** A spare that broke: its pool slows down, and says why. */
  | { kind: 'discard'; defect: string };

export function decide({ pod, sidecar, claimant, rollout }: Observed, nowMs: number): Step {
  if (pod.metadata.deletionTimestamp) return { kind: 'rest' };
  // The sidecar may yet say that it serves another Rollout.
  if (sidecar?.phase === 'assigning') return { kind: 'rest' };
  if (!claimant) return decideSpare(pod, sidecar, nowMs);
  if (rollout?.metadata.uid !== claimant.uid || isFinished(rollout) || awaitsControl(rollout))
    return { kind: 'delete' };
  // Between the claim's first step and its second. Deleting now could race with the commit.
  if (rollout.status.phase === 'Pending') return decideBroken(pod) ?? { kind: 'rest' };
  if (rollout.status.podUID !== pod.metadata.uid) return { kind: 'delete' };
  return owningRollout(pod) ? { kind: 'rest' } : { kind: 'adopt', patch: adoption(pod, rollout) };
}

function decideBroken(pod: Pod): Step | undefined {
  const defect = defectOf(pod);
  return defect === undefined ? undefined : { kind: 'discard', defect };
}

function decideSpare(pod: Pod, sidecar: Heard | undefined, nowMs: number): Step {
  if (sidecar?.phase === 'retired') return decideBroken(pod) ?? { kind: 'delete' };
  // It is no crash: a pool that paused for each pod of a lost node would keep Rollouts waiting for nothing.
  if (sidecar?.phase === 'unreachable' && nowMs - sidecar.sinceMs > UNREACHABLE_LIMIT_MS)
    return { kind: 'delete' };
  // An agent may have broken it, in a claim that this controller has yet to hear of.
  if (defectOf(pod) && hasRunningSidecar(pod)) return { kind: 'retire' };
  const isKnown = sidecar?.phase === 'warm' || sidecar?.phase === 'retiring';
  return decideBroken(pod) ?? { kind: hasRunningSidecar(pod) && !isKnown ? 'greet' : 'rest' };
}

/** The claim's third step. With it, the pod ends even if no controller ever runs again. */
function adoption(pod: Pod, rollout: Rollout): object {
  return {
    metadata: {
      uid: pod.metadata.uid,
      labels: { [LABELS.rollout]: rollout.metadata.name },
      annotations: DO_NOT_DISRUPT,
      ownerReferences: ownedBy('Rollout', rollout),
    },
    spec: { activeDeadlineSeconds: activeDeadlineSeconds(pod, rollout) },
  };
}
