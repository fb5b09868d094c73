// Whose fault it is when grading does not reach a verdict.
import { messageOf } from '../../operator/api/errors.ts';
import {
  failure,
  Fault,
  forfeit,
  type Ending,
  type Outcome,
  type Verdict,
} from '../../operator/api/result.ts';
import type { Death } from '../../operator/api/sidecar.ts';
import { SubmissionRejected } from '../../operator/api/submission.ts';
import { NoVerdict } from '../grader.ts';
import { SandboxHung } from '../sandbox/client.ts';

export function outcomeOfVerdict(reason: Ending, verdict: Verdict): Outcome {
  const scores = [
    verdict.reward,
    ...verdict.subscores.flatMap((part) => [part, ...(part.subscores ?? [])]).map(({ value }) => value),
  ];
  return scores.every((score) => score >= 0 && score <= 1)
    ? { phase: 'Graded', reason, ...verdict }
    : failure('GraderError', 'The grader gave a score that is not between 0 and 1.');
}

export function outcomeOfError(error: unknown, isUntouched = false): Outcome {
  if (error instanceof NoVerdict)
    return isUntouched ? failure('GraderError', error.message) : forfeit('NoVerdict', error.message);
  if (error instanceof SubmissionRejected) return forfeit('SubmissionRejected', error.message);
  if (error instanceof SandboxHung) return forfeit('SandboxHung', 'The submission made the sandbox hang.');
  if (error instanceof Fault) return failure(error.reason, error.message);
  return failure('GraderError', `The grader failed: ${messageOf(error)}`);
}

/** Who has had a chance to kill a container. */
export interface Exposure {
  toAgent: boolean;
  toSubmission: boolean;
}

export function outcomeOfDeath({ container, cause }: Death, { toAgent, toSubmission }: Exposure): Outcome {
  if (container === 'sandbox' || container === 'arena') {
    return toSubmission
      ? forfeit('SandboxDied', `The ${container} died on the submission (${cause}).`)
      : failure('SandboxLost', `The ${container} died before it was given the submission (${cause}).`);
  }
  if (!toAgent)
    return failure('PodLost', `The ${container} container died (${cause}), with no agent in the pod.`);
  return container === 'env'
    ? forfeit('EnvironmentDied', `The agent's container died (${cause}).`)
    : forfeit('ServiceDied', `The ${container} container died (${cause}).`);
}
