import * as z from 'zod';

export const MAX_MESSAGE_LENGTH = 1024;
export const MAX_SUBSCORES = 100;
export const MAX_NESTED_SUBSCORES = 50;

const score = z.number().min(0).max(1);

const leafSchema = z.object({
  name: z.string().max(253).describe('What was checked, such as the name of a test.'),
  value: score.describe('From 0 to 1.'),
  weight: score.optional().describe("Its share of its parent's value, where shares differ."),
  message: z
    .string()
    .max(MAX_MESSAGE_LENGTH)
    .optional()
    .describe("Why it fell short, or the judge's reasons."),
});

export const subscoreSchema = leafSchema.extend({
  subscores: z.array(leafSchema).max(MAX_NESTED_SUBSCORES).optional().describe('Its own parts.'),
});
export type Subscore = z.infer<typeof subscoreSchema>;

/** An indented line for each, at any depth. */
export function subscoreLines(subscores: readonly Subscore[] = []): string[] {
  return subscores.flatMap(({ name, value, message, subscores: parts }) => [
    `${value}  ${name}${message ? `: ${message}` : ''}`,
    ...subscoreLines(parts).map((line) => `  ${line}`),
  ]);
}

/** To six decimals, so that binary fractions leave no trace in a score. */
export function rounded(value: number): number {
  return Number(value.toFixed(6));
}

/** A grader's opinion of one submission. */
export interface Verdict {
  reward: number;
  passed: boolean;
  subscores: Subscore[];
  /** One line for a person. The sidecar shortens it, and the subscores, to fit the status. */
  message: string;
}

export function allOrNothing(passed: boolean, message: string): Verdict {
  return { reward: passed ? 1 : 0, passed, subscores: [], message };
}

/** How a submission came to a grader. */
export type Ending = 'Submitted' | 'TimedOut' | 'Regraded';

/** Why a Rollout is Graded. All but an `Ending` come with a reward of 0. */
export type GradedReason =
  | Ending
  | 'SubmissionRejected'
  | 'NoVerdict'
  | 'EnvironmentDied'
  | 'ServiceDied'
  | 'SandboxDied'
  | 'SandboxHung'
  | 'Evicted';

/** Why a Rollout is Failed. None of these is the agent's doing. */
export type FaultReason =
  | 'TaskNotFound'
  | 'TaskChanged'
  | 'EnvironmentNotFound'
  | 'InvalidArguments'
  | 'InvalidTask'
  | 'InvalidAccess'
  | 'InvalidAgent'
  | 'SubmissionNotFound'
  | 'JudgeNotConfigured'
  | 'NetworkPolicyNotEnforced'
  | 'StartTimeout'
  | 'PodLost'
  | 'PodDisrupted'
  | 'SidecarLost'
  | 'SandboxLost'
  | 'RunnerLost'
  | 'AgentError'
  | 'ModelNotConfigured'
  | 'ModelRejected'
  | 'ModelUnavailable'
  | 'RolloutDeleted'
  | 'GatewayUnavailable'
  | 'StoreUnavailable'
  | 'JudgeUnavailable'
  | 'GraderError'
  | 'GradingTimeout';

const LASTING_FAULTS: readonly string[] = [
  'TaskNotFound',
  'TaskChanged',
  'EnvironmentNotFound',
  'InvalidArguments',
  'InvalidTask',
  'InvalidAgent',
  'SubmissionNotFound',
  'JudgeNotConfigured',
  'ModelNotConfigured',
  'ModelRejected',
  'NetworkPolicyNotEnforced',
] satisfies FaultReason[];

/** Whether trying again would end the same way. */
export function isLasting(reason = ''): boolean {
  return LASTING_FAULTS.includes(reason);
}

export type Outcome =
  | ({ phase: 'Graded'; reason: GradedReason } & Verdict)
  | { phase: 'Failed'; reason: FaultReason; message: string }
  | { phase: 'Cancelled'; reason: 'Cancelled'; message: string };

/** The outcome of something the agent did that leaves nothing to grade. */
export function forfeit(reason: GradedReason, message: string): Outcome {
  return { phase: 'Graded', reason, ...allOrNothing(false, message) };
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
