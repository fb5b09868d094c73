import type { Rollout } from '../../api/rollout.ts';

/** The sidecar keeps the clocks. The controller steps in this much later, if it has not. */
const SIDECAR_MARGIN_SECONDS = 30;

function after(time: string | undefined, seconds: number): number {
  return Date.parse(time ?? '') + seconds * 1000;
}

export function startDeadlineMs({ metadata, spec }: Rollout): number {
  return after(metadata.creationTimestamp, spec.startTimeoutSeconds);
}

/** When a claimed Rollout must have its result. */
export function lastDeadlineMs({ status }: Rollout): number {
  return after(
    status.gradingAt ?? status.expiresAt,
    (status.gradingTimeoutSeconds ?? 0) + SIDECAR_MARGIN_SECONDS,
  );
}

export function expiryMs({ metadata, spec, status }: Rollout): number {
  return after(status.finishedAt ?? metadata.creationTimestamp, spec.ttlSecondsAfterFinished);
}
