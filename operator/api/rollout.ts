import * as z from 'zod';
import { agentSchema, agentStatusSchema } from './agent.ts';
import { argsSchema } from './args.ts';
import {
  conditions,
  digest,
  immutable,
  objectName,
  rules,
  seconds,
  setOnce,
  timestamp,
  type Rule,
} from './fields.ts';
import { HttpError } from './http.ts';
import { NO_JUDGE } from './judge.ts';
import { MAX_PROMPT_LENGTH } from './limits.ts';
import { API_VERSION, type KubeObject, type Resource } from './meta.ts';
import { MODEL_PATTERN } from './model.ts';
import { MAX_MESSAGE_LENGTH, MAX_SUBSCORES, subscoreSchema } from './result.ts';
import { textAnswer } from './task.ts';

export const seed = z.int().min(0).max(0xffff_ffff);

const accessSchema = z.object({
  sshPublicKey: z
    .string()
    .max(4096)
    .regex(/^(ssh-ed25519|ssh-rsa|ecdsa-sha2-nistp(256|384|521)) [A-Za-z0-9+/]+=*( .*)?\s*$/)
    .optional()
    .describe('One line of an OpenSSH .pub file: Ed25519, ECDSA or RSA.'),
  tokenHash: digest
    .optional()
    .describe('`sha256:` and the hex SHA-256 of a random token, which opens every endpoint.'),
});

export const judgeChoice = z
  .string()
  .max(253)
  .regex(new RegExp(`^(${NO_JUDGE}|${MODEL_PATTERN})$`))
  .optional()
  .describe(
    "For Tasks that have a judge: a PROVIDER/MODEL instead of the chart's, or `none` for the checks alone.",
  );

const regradeSchema = z.object({
  name: objectName.describe('The earlier Rollout, which need not exist any more.'),
  uid: objectName.describe('Its `metadata.uid`.'),
  submission: digest.describe('Its `status.artifacts.submission`.'),
});
export type Regrade = z.infer<typeof regradeSchema>;

const fixedFields = {
  task: objectName.describe('The Task, in this namespace, to attempt.'),
  taskDigest: digest
    .optional()
    .describe('If given, the Rollout fails unless the Task still has this digest.'),
  args: argsSchema.optional().describe("Overrides for the Task's arguments."),
  seed: seed.optional().describe('The same seed gives the same episode. Without it, one is drawn.'),
  timeoutSeconds: seconds
    .optional()
    .describe("The agent's clock. It starts at Ready; on expiry the work is graded. Defaults to the Task's."),
  startTimeoutSeconds: seconds.default(600).describe('How long to wait for a pod before failing.'),
  ttlSecondsAfterFinished: z
    .int32()
    .min(0)
    .default(24 * 3600)
    .describe('How long the finished Rollout is kept.'),
  agent: agentSchema.optional().describe('An agent for Rollyard to run. Omit it to connect yourself.'),
  access: accessSchema
    .optional()
    .describe("A credential for this Rollout's endpoints, for use without the CLI."),
  judge: judgeChoice,
  regrade: regradeSchema.optional().describe('Grades a stored submission again, with no agent.'),
};

export const rolloutSpecSchema = z
  .object({
    ...fixedFields,
    submit: z.boolean().default(false).describe('Set to true to cut the agent off and grade its work.'),
    answer: textAnswer
      .optional()
      .describe('Text for a check script. It can be set only together with `submit`.'),
    cancel: z.boolean().default(false).describe('Set to true to end the Rollout without a reward.'),
  })
  .meta(
    rules(
      ...Object.keys(fixedFields).map(immutable),
      setOnce('submit'),
      setOnce('cancel'),
      {
        rule: '!has(self.regrade) || !has(self.agent) && !has(self.access)',
        message: 'a regrade takes neither agent nor access',
      },
      { rule: '!has(self.answer) || self.submit', message: 'answer can be set only together with submit' },
      { ...immutable('answer'), rule: `!oldSelf.submit || (${immutable('answer').rule})` },
    ),
  );
export type RolloutSpec = z.infer<typeof rolloutSpecSchema>;
export type RolloutRequest = z.input<typeof rolloutSpecSchema>;

const FINAL_PHASES = ['Graded', 'Failed', 'Cancelled'] as const;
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
      {
        rule: `!(oldSelf.phase in ${JSON.stringify(FINAL_PHASES)}) || self == oldSelf`,
        message: 'a finished result cannot be changed',
      },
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

export const AGENT_GETS_ITS_TURN: Rule = {
  rule: "!has(self.spec.agent) || !self.spec.submit || has(self.status) && self.status.phase != 'Pending'",
  message: 'spec.submit cannot be set before spec.agent has started: a built-in agent submits by itself',
};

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
