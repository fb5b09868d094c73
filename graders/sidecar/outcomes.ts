// Whose fault it is when grading does not reach a verdict.
import { messageOf } from '../../operator/api/http.ts';
import { failure, Fault, forfeit, type Outcome, type Verdict } from '../../operator/api/result.ts';
import type { Death } from '../../operator/api/sidecar.ts';
import { SandboxHung } from '../sandbox/client.ts';
import { SubmissionRejected } from './snapshot.ts';

export function outcomeOfVerdict(reason: 'Submitted' | 'TimedOut', verdict: Verdict): Outcome {
  const scores = [verdict.reward, ...verdict.subscores.map(({ value }) => value)];
  return scores.every((score) => score >= 0 && score <= 1)
    ? { phase: 'Graded', reason, ...verdict }
    : failure('GraderError', 'The grader gave a score that is not between 0 and 1.');
}

export function outcomeOfError(error: unknown): Outcome {
  if (error instanceof SubmissionRejected) return forfeit('SubmissionRejected', error.message);
  if (error instanceof SandboxHung) return forfeit('SandboxHung', 'The submission made the sandbox hang.');
  if (error instanceof Fault) return failure(error.reason, error.message);
  return failure('GraderError', `The grader failed: ${messageOf(error)}`);
}

export function outcomeOfDeath({ container, cause }: Death, sandboxHadSubmission: boolean): Outcome {
  if (container === 'env') return forfeit('EnvironmentDied', `The agent's container died (${cause}).`);
  return sandboxHadSubmission
    ? forfeit('SandboxDied', `The sandbox died on the submission (${cause}).`)
    : failure('SandboxLost', `The sandbox died before it was given the submission (${cause}).`);
}
