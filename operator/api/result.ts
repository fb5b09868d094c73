import { z } from 'zod';

export const MAX_MESSAGE_LENGTH = 1024;
export const MAX_SUBSCORES = 100;

const score = z.number().min(0).max(1);

export const subscoreSchema = z.object({
  name: z.string().max(253).describe('What was checked, such as the name of a test.'),
  value: score.describe('From 0 to 1.'),
  message: z.string().max(MAX_MESSAGE_LENGTH).optional().describe('Why it fell short.'),
});
export type Subscore = z.infer<typeof subscoreSchema>;

/** A grader's opinion of one submission. */
export interface Verdict {
  reward: number;
  passed: boolean;
  subscores: Subscore[];
  /** One line for a person. The sidecar shortens it, and the subscores, to fit the status. */
  message: string;
}

/** Why a Rollout is Graded. All but the first two come with a reward of 0. */
export type GradedReason =
  | 'Submitted'
  | 'TimedOut'
  | 'SubmissionRejected'
  | 'EnvironmentDied'
  | 'SandboxDied'
  | 'SandboxHung'
  | 'Evicted';

/** Why a Rollout is Failed. None of these is the agent's doing. */
export type FaultReason =
  | 'TaskNotFound'
  | 'EnvironmentNotFound'
  | 'InvalidArguments'
  | 'InvalidTask'
  | 'InvalidAccess'
  | 'NetworkPolicyNotEnforced'
  | 'StartTimeout'
  | 'PodLost'
  | 'PodDisrupted'
  | 'SidecarLost'
  | 'SandboxLost'
  | 'RunnerLost'
  | 'AgentError'
  | 'GatewayUnavailable'
  | 'StoreUnavailable'
  | 'GraderError'
  | 'GradingTimeout';

export type Outcome =
  | ({ phase: 'Graded'; reason: GradedReason } & Verdict)
  | { phase: 'Failed'; reason: FaultReason; message: string }
  | { phase: 'Cancelled'; reason: 'Cancelled'; message: string };

/** The outcome of something the agent did that leaves nothing to grade. */
export function forfeit(reason: GradedReason, message: string): Outcome {
  return { phase: 'Graded', reason, message, reward: 0, passed: false, subscores: [] };
}

export function failure(reason: FaultReason, message: string): Outcome {
  return { phase: 'Failed', reason, message };
}

/** A failure of the platform or the Task, which must never become a score. */
export class Fault extends Error {
  readonly reason: FaultReason;

  constructor(reason: FaultReason, message: string, options?: ErrorOptions) {
    super(message, options);
    this.reason = reason;
  }
}
