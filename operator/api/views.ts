// The resources as the HTTP API shows them: flat, and with nothing that only the services need.
import * as z from 'zod';
import type { Agent } from './agent.ts';
import { argsSchema } from './args.ts';
import { environmentSpecSchema, environmentStatusSchema, type Environment } from './environment.ts';
import { evalOf, evalSpecSchema, evalStatusSchema, type Eval } from './eval.ts';
import { timestamp } from './fields.ts';
import type { KubeObject } from './meta.ts';
import { rolloutStatusSchema } from './rollout-status.ts';
import { isOpen, type Rollout } from './rollout.ts';
import { taskSpecSchema, type Task } from './task.ts';

const identity = {
  name: z.string().describe('Its name in Kubernetes.'),
  uid: z.string().describe('Its UID, under which the artifact store files what it has.'),
  labels: z.record(z.string(), z.string()).describe('Its labels.'),
  createdAt: timestamp.describe('When it was created.'),
};
const agentName = z
  .string()
  .optional()
  .describe('The agent that Rollyard runs: a kind, a model or an image.');

function identityOf({ metadata }: KubeObject): z.infer<z.ZodObject<typeof identity>> {
  return {
    name: metadata.name,
    uid: metadata.uid,
    labels: metadata.labels ?? {},
    createdAt: metadata.creationTimestamp,
  };
}

function nameOfAgent(agent: Agent | undefined): string | undefined {
  return agent && (agent.model?.name ?? agent.container?.image ?? Object.keys(agent)[0]);
}

export const rolloutView = z.object({
  ...identity,
  task: z.string().describe("The Task's name."),
  eval: z.string().optional().describe('The Eval that it is an attempt of.'),
  args: argsSchema.optional().describe("Overrides for the Task's arguments."),
  agentName,
  open: z.boolean().describe('Whether the agent may still work.'),
  answer: z.string().optional().describe('The text that was submitted.'),
  regradeOf: z
    .object({ name: z.string(), uid: z.string() })
    .optional()
    .describe('The Rollout whose submission it grades.'),
  ...rolloutStatusSchema.omit({ conditions: true, podIP: true, podUID: true, agentTokenHash: true }).shape,
});
export type RolloutView = z.infer<typeof rolloutView>;

/** For lists and streams. */
export const rolloutBrief = rolloutView.omit({
  prompt: true,
  answer: true,
  subscores: true,
  artifacts: true,
  provenance: true,
  endpoints: true,
});
export type RolloutBrief = z.infer<typeof rolloutBrief>;

export function viewOfRollout(rollout: Rollout): RolloutView {
  const { task, args, agent, answer, regrade } = rollout.spec;
  return rolloutView.parse({
    ...identityOf(rollout),
    task,
    eval: evalOf(rollout)?.name,
    args,
    agentName: nameOfAgent(agent),
    open: isOpen(rollout),
    answer,
    regradeOf: regrade,
    ...rollout.status,
  });
}

export const evalView = z.object({
  ...identity,
  agentName,
  attempts: evalSpecSchema.shape.attempts.unwrap(),
  concurrency: evalSpecSchema.shape.concurrency.unwrap(),
  regrade: evalSpecSchema.shape.regrade,
  ...evalStatusSchema.omit({ conditions: true }).shape,
});
export type EvalView = z.infer<typeof evalView>;

export function viewOfEval(evaluation: Eval): EvalView {
  const { agent, attempts, concurrency, regrade } = evaluation.spec;
  return {
    ...identityOf(evaluation),
    agentName: nameOfAgent(agent),
    attempts,
    concurrency,
    regrade,
    ...evaluation.status,
  };
}

export const environmentView = z.object({
  ...identity,
  image: z.string().describe("The agent's image."),
  capabilities: environmentSpecSchema.shape.capabilities.unwrap(),
  warmPool: z.object({ min: z.int(), max: z.int() }).describe("The pool's bounds."),
  ...environmentStatusSchema.omit({ conditions: true }).shape,
  obstacle: z
    .object({ reason: z.string(), message: z.string().optional() })
    .optional()
    .describe('What keeps pods from starting.'),
});
export type EnvironmentView = z.infer<typeof environmentView>;

export function viewOfEnvironment(environment: Environment): EnvironmentView {
  const { images, capabilities, warmPool } = environment.spec;
  const { warm = 0, starting = 0, conditions = [] } = environment.status ?? {};
  const obstacle = conditions.find(({ status }) => status === 'False');
  return { ...identityOf(environment), image: images.env, capabilities, warmPool, warm, starting, obstacle };
}

export const taskView = z.object({
  ...identity,
  environment: taskSpecSchema.shape.environment,
  grader: z.string().describe("The grader's name."),
  args: taskSpecSchema.shape.args.unwrap(),
  timeoutSeconds: taskSpecSchema.shape.timeoutSeconds.unwrap(),
});
export type TaskView = z.infer<typeof taskView>;

export function viewOfTask(task: Task): TaskView {
  const { environment, grader, args, timeoutSeconds } = task.spec;
  return { ...identityOf(task), environment, grader: grader.name, args, timeoutSeconds };
}
