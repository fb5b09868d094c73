import * as z from 'zod';
import { agentSchema, usageSchema } from './agent.ts';
import {
  conditions,
  digest,
  frozenIn,
  immutable,
  objectName,
  rules,
  seconds,
  setOnce,
  timestamp,
} from './fields.ts';
import { API_VERSION, GROUP, keyOf, type KubeObject, type OwnerReference, type Resource } from './meta.ts';
import { MAX_MESSAGE_LENGTH } from './result.ts';
import { judgeChoice, seed } from './rollout-spec.ts';
import { selectorSchema } from './selector.ts';

export const MAX_EVAL_ATTEMPTS = 100_000;

/** On each of an Eval's Rollouts: the Eval's name. */
export const EVAL_LABEL = `${GROUP}/eval`;

const fixedFields = {
  tasks: z.array(objectName).max(10_000).optional().describe('Tasks by name.'),
  selector: selectorSchema.optional().describe('Tasks by label, besides those. `{}` means all.'),
  attempts: z.int32().min(1).max(10_000).default(1).describe('For each Task.'),
  agent: agentSchema.optional().describe('Who attempts them.'),
  regrade: objectName
    .optional()
    .describe('In place of Tasks and an agent: a finished Eval, whose submissions are graded again.'),
  seed: seed
    .default(0)
    .describe("Each attempt's seed follows from this, so that two Evals meet the same episodes."),
  retries: z
    .int32()
    .min(0)
    .max(20)
    .default(3)
    .describe('For each attempt, if it Failed for a cause that may pass.'),
  timeoutSeconds: seconds.optional().describe("The agent's clock, instead of each Task's."),
  judge: judgeChoice,
  rolloutTtlSeconds: z
    .int32()
    .min(0)
    .default(3600)
    .describe('How long a finished Rollout is kept. Its row, trace and artifacts outlast it.'),
};

export const evalSpecSchema = z
  .object({
    ...fixedFields,
    concurrency: z
      .int32()
      .min(1)
      .max(10_000)
      .default(8)
      .describe('The most Rollouts at a time. It can be changed.'),
    suspend: z
      .boolean()
      .default(false)
      .describe('While true, no more attempts start. Those under way finish.'),
    cancel: z
      .boolean()
      .default(false)
      .describe('Set to true to end the Eval and its Rollouts, keeping the results so far.'),
  })
  .meta(
    rules(...Object.keys(fixedFields).map(immutable), setOnce('cancel'), {
      rule: 'has(self.regrade) != has(self.agent) && has(self.regrade) != (has(self.tasks) || has(self.selector))',
      message: 'give an agent and tasks or a selector, or else regrade alone',
    }),
  );
export type EvalSpec = z.infer<typeof evalSpecSchema>;
export type EvalRequest = z.input<typeof evalSpecSchema>;

const count = z.int32().min(0);
const share = z.number().min(0).max(1);

export const summarySchema = z.object({
  total: count.describe('Tasks times attempts.'),
  graded: count.describe('Attempts with a reward.'),
  failed: count.describe('Attempts that ended in a fault, after any retries. They are in no mean.'),
  cancelled: count.describe('Attempts that were cancelled, or never started.'),
  retried: count.describe('Rollouts that failed and were tried again.'),
  meanReward: share.optional().describe("The mean of the Tasks' mean rewards."),
  standardError: share.optional().describe('Of that mean, across Tasks. With one Task, across its attempts.'),
  passAtK: z
    .array(
      z.object({
        k: count.describe('A number of attempts.'),
        value: share.describe('The chance that at least one of k passes: the mean over Tasks.'),
        tasks: count.describe('How many Tasks have k graded attempts, and so count.'),
      }),
    )
    .max(32)
    .describe('Unbiased pass@k.'),
  faults: z
    .array(
      z.object({
        reason: z.string().max(64).describe("A Rollout's reason."),
        count: count.describe('How many attempts.'),
      }),
    )
    .max(64)
    .describe('Why attempts failed, the commonest first.'),
  judges: z
    .array(z.string().max(253))
    .max(8)
    .describe('Who judged the Tasks that have a judge. `none` means the checks alone.'),
  usage: usageSchema.describe('The sum over attempts, without episodes that were retried.'),
});
export type Summary = z.infer<typeof summarySchema>;

const ledgerSchema = z.object({
  plan: digest.describe('The Tasks, with their digests at the start.'),
  segments: z
    .array(z.object({ digest: digest.describe('Rows, as JSON.'), rows: count.describe('How many.') }))
    .max(32)
    .describe('The finished Rollouts, oldest first.'),
});
export type LedgerIndex = z.infer<typeof ledgerSchema>;

const FINAL_PHASES = ['Completed', 'Failed', 'Cancelled'] as const;

export const evalStatusSchema = summarySchema
  .extend({
    reason: z.string().max(64).describe('Why the Eval is in its phase, in one word.'),
    message: z.string().max(MAX_MESSAGE_LENGTH).describe('The same for a person.'),
    conditions: conditions.describe('`Finished`, for `kubectl wait`.'),
    running: count.describe('Rollouts that exist and have not finished.'),
    startedAt: timestamp.describe('When its Tasks were chosen.'),
    finishedAt: timestamp.describe('When it reached its last phase.'),
    ledger: ledgerSchema.describe('Where the rows are in the artifact store. `rollyard results` reads them.'),
  })
  .partial()
  .extend({
    phase: z
      .enum(['Pending', 'Running', 'Suspended', ...FINAL_PHASES])
      .describe(
        'Completed means that every attempt has ended, even in a fault. Failed means that it could not run.',
      ),
  })
  .meta(rules(frozenIn(FINAL_PHASES)));
export type EvalStatus = z.infer<typeof evalStatusSchema>;

export interface Eval extends KubeObject {
  spec: EvalSpec;
  status: EvalStatus;
}

export const EVALS: Resource<Eval> = { apiVersion: API_VERSION, plural: 'evals' };

export function isOver({ status }: Pick<Eval, 'status'>): boolean {
  return FINAL_PHASES.some((phase) => phase === status.phase);
}

/** The Eval that a Rollout is an attempt of. */
export function evalOf({ metadata }: KubeObject): OwnerReference | undefined {
  return metadata.ownerReferences?.find(
    ({ apiVersion, kind }) => apiVersion === API_VERSION && kind === 'Eval',
  );
}

export function evalKeyOf(rollout: KubeObject): string | undefined {
  const owner = evalOf(rollout);
  return owner && keyOf({ namespace: rollout.metadata.namespace, name: owner.name });
}
