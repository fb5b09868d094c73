import * as z from 'zod';
import { agentStatusSchema } from './agent.ts';
import { conditions, digest, frozenIn, rules, timestamp } from './fields.ts';
import { MAX_PROMPT_LENGTH } from './limits.ts';
import { MAX_MESSAGE_LENGTH, MAX_SUBSCORES, subscoreSchema } from './result.ts';
import { seed } from './rollout-spec.ts';

export const FINAL_PHASES = ['Graded', 'Failed', 'Cancelled'] as const;
const name = z.string().max(253);
const url = z.string().max(512).optional();

/** What the controller records at Ready, and nobody changes afterwards. */
const claimFields = {
  podName: name.describe('The pod, which is deleted once the Rollout finishes.'),
  podUID: z.string().max(64).describe('Only the sidecar of this pod may write the result.'),
  podIP: z.string().max(64).describe('Where the gateway finds the sidecar.'),
  prompt: z.string().max(MAX_PROMPT_LENGTH).describe('What the agent is asked to do.'),
  seed: seed.describe('The seed in use.'),
  endpoints: z
    .object({
      ssh: url.describe('An ssh:// URL.'),
      cdp: url.describe("An http:// URL, for Playwright's `connectOverCDP`."),
      rfb: url.describe('A vnc:// URL.'),
    })
    .describe(
      'Where the agent connects to the gateway, from inside the cluster, while the Rollout is Ready.',
    ),
  networkPolicy: z
    .enum(['Enforced', 'NotEnforced'])
    .describe('What the sidecar found when it tested the policy.'),
  provenance: z
    .object({
      taskDigest: digest.describe("The SHA-256 of the Task's spec."),
      environment: name.describe("The Environment's name."),
      images: z
        .record(z.string(), z.string().max(1024))
        .meta({ maxProperties: 16 })
        .describe("Each container's image, as the node resolved it."),
      judge: name
        .optional()
        .describe('For a Task that has a judge: the model, or `none` if the checks alone count.'),
    })
    .describe('What was graded by what.'),
  agentTokenHash: digest.optional().describe("The hash of a container agent's token."),
  readyAt: timestamp.describe('When the Rollout became Ready.'),
  expiresAt: timestamp.describe("When the agent's clock runs out."),
  gradingTimeoutSeconds: z.int32().describe('How long grading may take.'),
};

const resultFields = {
  reason: z.string().max(64).describe('Why the Rollout is in its phase, in one word.'),
  message: z.string().max(MAX_MESSAGE_LENGTH).describe('The same for a person.'),
  conditions: conditions.describe('`Ready` and `Finished`, for `kubectl wait`.'),
  reward: z.number().min(0).max(1).describe('From 0 to 1. Present exactly when the phase is Graded.'),
  passed: z.boolean().describe('Full success. Partial credit is not a pass.'),
  subscores: z.array(subscoreSchema).max(MAX_SUBSCORES).describe('The parts of the reward.'),
  artifacts: z
    .object({
      submission: digest.optional().describe('A tar archive of the files that were graded.'),
      log: digest.optional().describe("The grader's log."),
      result: digest.optional().describe('The outcome as JSON, with nothing shortened.'),
      events: digest.optional().describe('What the agent did in an app, as JSON lines.'),
      screenshot: digest.optional().describe('The final screen, as a PNG.'),
      replay: digest.optional().describe('A recording of the screen.'),
    })
    .describe('What the artifact store holds, by digest.'),
  gradingAt: timestamp.describe('When the agent was cut off.'),
  finishedAt: timestamp.describe('When the Rollout reached its last phase.'),
};

export const rolloutStatusSchema = z
  .object({
    ...claimFields,
    ...resultFields,
    agent: agentStatusSchema.describe('How an agent that Rollyard runs fared.'),
  })
  .partial()
  .extend({
    phase: z
      .enum(['Pending', 'Ready', 'Grading', ...FINAL_PHASES])
      .describe('Pending, Ready, Grading, then Graded, Failed or Cancelled.'),
  })
  .meta(
    rules(
      frozenIn(FINAL_PHASES),
      {
        rule: "has(self.reward) == (self.phase == 'Graded') && has(self.passed) == has(self.reward)",
        message: 'reward and passed are present exactly when the phase is Graded',
      },
      {
        rule: "self.phase == oldSelf.phase || self.phase != 'Pending' && (self.phase != 'Ready' || oldSelf.phase == 'Pending')",
        message: 'the phase cannot go back',
      },
      {
        rule: "has(self.podUID) || self.phase in ['Pending', 'Failed', 'Cancelled']",
        message: 'this phase needs a pod',
      },
      {
        rule: '!has(oldSelf.podUID) || has(self.podUID) && self.podUID == oldSelf.podUID',
        message: 'the pod cannot be replaced',
      },
    ),
  );
export type RolloutStatus = z.infer<typeof rolloutStatusSchema>;
export type Claim = z.infer<z.ZodObject<typeof claimFields>>;
export type Artifacts = NonNullable<RolloutStatus['artifacts']>;
