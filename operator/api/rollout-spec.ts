import * as z from 'zod';
import { agentSchema } from './agent.ts';
import { argsSchema } from './args.ts';
import { digest, immutable, objectName, rules, seconds, setOnce } from './fields.ts';
import { NO_JUDGE } from './judge.ts';
import { MODEL_PATTERN } from './model.ts';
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
