// The agents that Rollyard runs itself.
import * as z from 'zod';
import { image, resourcesSchema, variables, words } from './container.ts';
import { egressSchema } from './environment.ts';
import { FREE_FORM, MAX_NAME_LENGTH, objectName, rules, timestamp } from './fields.ts';
import { MAX_PROMPT_LENGTH } from './limits.ts';
import { modelName } from './model.ts';

/** Whoever can create a Rollout can read the Secrets that it may name, so those must be meant for agents. */
export const AGENT_SECRET_PREFIX = 'agent-';

export const agentSecret = z
  .string()
  .max(MAX_NAME_LENGTH)
  .regex(new RegExp(`^${AGENT_SECRET_PREFIX}[-.a-z0-9]*[a-z0-9]$`));

const DEFAULT_SYSTEM_PROMPT =
  'You are working on a task alone, through the tools that you have been given. Nobody will answer a question. ' +
  'When you have finished, reply without calling a tool: your work is then graded as it stands.';

const modelAgentSchema = z.object({
  name: modelName.describe('PROVIDER/MODEL, such as anthropic/claude-haiku-4-5.'),
  secret: agentSecret
    .optional()
    .describe(
      'A Secret named `agent-…`, with `apiKey` and perhaps `baseUrl`. By default `agent-PROVIDER`, unless `baseUrl` is set here.',
    ),
  baseUrl: z
    .string()
    .max(512)
    .regex(/^https?:\/\/[^\s@?]+$/)
    .optional()
    .describe("The provider's address, such as http://vllm.models:8000/v1."),
  api: z
    .enum(['messages', 'chat', 'responses'])
    .optional()
    .describe(
      "By default Anthropic's Messages for `anthropic`, Chat Completions at a base URL, and else OpenAI's Responses.",
    ),
  browser: z
    .enum(['cdp', 'rfb'])
    .default('cdp')
    .describe('How it uses a browser: by accessibility snapshots, or by screenshots and a mouse.'),
  system: z.string().max(MAX_PROMPT_LENGTH).default(DEFAULT_SYSTEM_PROMPT).describe('The system prompt.'),
  temperature: z.number().min(0).max(2).optional().describe("Without it, the provider's default."),
  extra: z
    .record(z.string(), z.unknown())
    .meta(FREE_FORM)
    .optional()
    .describe("More fields for each request, in the provider's own terms."),
  maxSteps: z
    .int32()
    .min(1)
    .max(10_000)
    .default(200)
    .describe('Replies from the model, after which the work is graded.'),
  maxTokens: z
    .int32()
    .min(1)
    .default(10_000_000)
    .describe('Tokens in and out, cached ones too, after which the work is graded.'),
  maxReplyTokens: z
    .int32()
    .min(1)
    .optional()
    .describe("In one reply. Without it, 16,384 for Anthropic and otherwise the provider's default."),
  maxRetries: z
    .int32()
    .min(0)
    .max(100)
    .default(10)
    .describe('For one request, after which the Rollout fails.'),
});
export type ModelAgent = z.infer<typeof modelAgentSchema>;

const containerAgentSchema = z.object({
  image: image.describe("Any image. It is pulled with the Environment's pull secrets."),
  command: words.describe('As in a Pod.'),
  args: words.describe('As in a Pod.'),
  env: variables.describe('Variables.'),
  secrets: z
    .array(agentSecret)
    .max(16)
    .default([])
    .describe('Secrets named `agent-…`, whose keys become variables.'),
  egress: z
    .array(egressSchema)
    .max(64)
    .default([])
    .describe('Where it may connect to, besides the gateway. With any, it also gets DNS.'),
  resources: resourcesSchema
    .default({ requests: { cpu: '50m' }, limits: { memory: '512Mi', 'ephemeral-storage': '1Gi' } })
    .describe('As in a Pod.'),
  runAsUser: z.int32().min(0).default(1000).describe('Its user. 0 needs the `baseline` Pod Security level.'),
  faultExitCodes: z
    .array(z.int32())
    .max(16)
    .default([])
    .describe('Exit codes that fail the Rollout. After any other, the work is graded.'),
});
export type ContainerAgent = z.infer<typeof containerAgentSchema>;

export const agentSchema = z
  .object({
    reference: z
      .object({})
      .optional()
      .describe("Solves the Task through the agent's endpoints, then submits."),
    none: z.object({}).optional().describe('Submits without doing anything.'),
    wrong: z
      .object({ name: objectName.describe("A name in the Task's `wrong`.") })
      .optional()
      .describe("Gives one of the Task's known-wrong answers, then submits."),
    model: modelAgentSchema
      .optional()
      .describe("A language model, with tools for the Environment's endpoints."),
    container: containerAgentSchema
      .optional()
      .describe('Your own program, in a pod of its own. The work is graded when it exits.'),
  })
  .meta(
    rules({
      rule: '[has(self.reference), has(self.none), has(self.wrong), has(self.model), has(self.container)].exists_one(given, given)',
      message: 'give exactly one of reference, none, wrong, model and container',
    }),
  );
export type Agent = z.infer<typeof agentSchema>;
export type AgentRequest = z.input<typeof agentSchema>;

const count = z.int().min(0);

export const usageSchema = z.object({
  steps: count.describe('Replies from the model.'),
  inputTokens: count.describe('Tokens in, cached or not.'),
  cachedTokens: count.describe("Those of them that came from the provider's cache."),
  outputTokens: count.describe('Tokens out.'),
});
export type Usage = z.infer<typeof usageSchema>;

export const NO_USAGE: Usage = { steps: 0, inputTokens: 0, cachedTokens: 0, outputTokens: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    steps: a.steps + b.steps,
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  };
}

const stopSchema = z.enum(['Done', 'StepLimit', 'TokenLimit', 'ContextFull', 'Refused', 'CutOff', 'Fault']);
export type Stop = z.infer<typeof stopSchema>;

export const agentStatusSchema = z
  .object({
    runner: z.string().max(253).describe('The process that runs the agent. No other may take over a model.'),
    startedAt: timestamp.describe('When it began.'),
    stop: stopSchema.describe('Why the model stopped.'),
    usage: usageSchema.describe('What it had used by then.'),
    exitCode: z.int32().describe("A container agent's."),
  })
  .partial();
export type AgentStatus = z.infer<typeof agentStatusSchema>;

export interface ToolCall {
  id: string;
  name: string;
  /** JSON, unless the model got it wrong. */
  input: string;
}
