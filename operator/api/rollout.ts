// A Rollout, and the questions that every part asks of one.
import { HttpError } from './http.ts';
import { API_VERSION, type KubeObject, type Resource } from './meta.ts';
import type { Regrade, RolloutRequest, RolloutSpec } from './rollout-spec.ts';
import { FINAL_PHASES, type Artifacts, type Claim, type RolloutStatus } from './rollout-status.ts';

export type { Artifacts, Claim, Regrade, RolloutRequest, RolloutSpec, RolloutStatus };

/** The API server fills this in, so that a new Rollout or Eval has a phase without anybody's write. */
export const INITIAL_STATUS = {
  phase: 'Pending' as const,
  reason: 'Queued',
  message: "Waiting for the controller, which serves only the namespaces in the chart's `namespaces` value.",
};

export interface Rollout extends KubeObject {
  spec: RolloutSpec;
  status: RolloutStatus;
}

export const ROLLOUTS: Resource<Rollout> = { apiVersion: API_VERSION, plural: 'rollouts' };

export function isFinished({ status }: Rollout): boolean {
  return FINAL_PHASES.some((phase) => phase === status.phase);
}

/** Whether the work is ready to be graded. */
export function isSubmitted({ spec }: Rollout): boolean {
  return spec.submit || spec.regrade !== undefined;
}

/** Whether its pod is done with it, and its 0 stands only if the check script proves sound. */
export function awaitsControl({ status }: Rollout): boolean {
  return status.phase === 'Grading' && status.reason === 'NoVerdict';
}

/** Whether the agent may still work. */
export function isOpen(rollout: Rollout): boolean {
  return rollout.status.phase === 'Ready' && !isSubmitted(rollout) && !rollout.spec.cancel;
}

export function requireOpen(rollout: Rollout): void {
  if (isOpen(rollout)) return;
  const { phase } = rollout.status;
  const state = phase === 'Ready' ? 'ending' : phase;
  throw new HttpError(
    409,
    `Rollout "${rollout.metadata.name}" is ${state}, and takes connections only while Ready.`,
  );
}

/** Whether an agent that Rollyard runs has yet to sign off. It may still do so once its clock has run out. */
export function awaitsAgent({ spec, status }: Rollout): boolean {
  return ['Ready', 'Grading'].includes(status.phase) && !spec.submit && !spec.cancel;
}

/** Whether an agent that began at this time had already lost much of its clock: over 5%, and over 10 seconds. */
export function beganLate({ status }: Rollout, beganAtMs: number): boolean {
  const readyMs = Date.parse(status.readyAt ?? '');
  return beganAtMs - readyMs > Math.max((Date.parse(status.expiresAt ?? '') - readyMs) / 20, 10_000);
}
