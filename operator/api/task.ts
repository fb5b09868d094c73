import * as z from 'zod';
import { argsSchema } from './args.ts';
import { image, services } from './container.ts';
import { digestOf } from './digest.ts';
import { digest, FREE_FORM, keyedBy, objectName, rules, seconds } from './fields.ts';
import {
  MAX_ANSWER_LENGTH,
  MAX_BLOB_BYTES,
  MAX_PATH_LENGTH,
  MAX_PROMPT_LENGTH,
  MAX_TASK_FILES,
} from './limits.ts';
import { API_VERSION, type KubeObject, type Resource } from './meta.ts';

// Any run of characters without a slash, other than "." and "..".
const SEGMENT = String.raw`([^/.][^/]*|\.[^/.][^/]*|\.\.[^/]+)`;

export const relativePath = z
  .string()
  .max(MAX_PATH_LENGTH)
  .regex(new RegExp(`^${SEGMENT}(/${SEGMENT})*$`), 'expected a relative path, with no "." or ".." in it');

export const shellCommand = z.string().min(1).max(4096);
export const textAnswer = z.string().max(MAX_ANSWER_LENGTH);

/** A long reply has its conclusion at the end. */
export function fitAnswer(reply: string): string {
  return reply.slice(-MAX_ANSWER_LENGTH).toWellFormed();
}

const fileSchema = z
  .object({
    path: relativePath.describe('A relative path, with no "." or ".." in it.'),
    text: z.string().optional().describe('The content, as UTF-8 text.'),
    // Not `format: byte`, which CEL decodes with the URL-safe alphabet.
    base64: z
      .string()
      .regex(/^[A-Za-z0-9+/\s]*={0,2}\s*$/)
      .optional()
      .describe('The content, in base64.'),
    stored: z
      .object({
        digest: digest.describe('The SHA-256 of the content.'),
        size: z.int32().min(0).max(MAX_BLOB_BYTES).describe('Its length in bytes.'),
      })
      .optional()
      .describe('Content that `rollyard sync` put in the artifact store.'),
    executable: z.boolean().optional().describe('Whether the file may be run.'),
  })
  .meta(
    rules({
      rule: '[has(self.text), has(self.base64), has(self.stored)].exists_one(given, given)',
      message: 'give exactly one of text, base64 and stored',
    }),
  );
export type TaskFile = z.infer<typeof fileSchema>;

const files = z.array(fileSchema).max(MAX_TASK_FILES).meta(keyedBy('path')).default([]);

export const MAX_WRONG_ANSWERS = 100;
export const MAX_WRONG_FILES = 100;

export const wrongAnswerSchema = z.object({
  name: objectName.describe('What `agent.wrong.name` calls it.'),
  maxReward: z.number().min(0).max(1).default(0).describe('The most that it may score.'),
  caughtBy: z
    .string()
    .min(1)
    .max(253)
    .optional()
    .describe("Words that must be in the verdict's message, or in `NAME: MESSAGE` of a subscore below 1."),
  files: z
    .array(fileSchema)
    .max(MAX_WRONG_FILES)
    .meta(keyedBy('path'))
    .default([])
    .describe('Files that the agent copies over /workspace.'),
  run: shellCommand.optional().describe('A command that it then runs there.'),
  answer: textAnswer.optional().describe('The text that it submits.'),
});
export type WrongAnswer = z.infer<typeof wrongAnswerSchema>;

export const taskSpecSchema = z.object({
  environment: objectName.describe('The Environment, in this namespace, whose pods run the Task.'),
  image: image.optional().describe("The agent's image, instead of the Environment's. Its pods start cold."),
  services: services.describe("More containers, besides the Environment's."),
  prompt: z
    .string()
    .min(1)
    .max(MAX_PROMPT_LENGTH)
    .describe('What the agent is asked to do. `${args.NAME}` stands for an argument.'),
  args: argsSchema.default({}).describe('Strings, numbers and booleans that a Rollout may override.'),
  timeoutSeconds: seconds.default(900).describe("The agent's clock, unless a Rollout sets its own."),
  visible: files.describe('Files staged in /workspace.'),
  hidden: files.describe('Files that only the grader gets.'),
  solution: files.describe('Files that the reference agent copies over /workspace.'),
  solve: shellCommand.optional().describe('A command that the reference agent then runs there.'),
  answer: textAnswer.optional().describe('The text that the reference agent submits.'),
  wrong: z
    .array(wrongAnswerSchema)
    .max(MAX_WRONG_ANSWERS)
    .meta(keyedBy('name'))
    .optional()
    .describe('Known-wrong answers, which `rollyard validate` tries.'),
  grader: z
    .object({
      name: objectName.describe('Which grader: `script`, `verilog`, `verilog-eval`, `browser` or `office`.'),
      options: z
        .record(z.string(), z.unknown())
        .meta(FREE_FORM)
        .default({})
        .describe('Settings, which that grader checks when a Rollout starts.'),
    })
    .describe('How a submission becomes a reward.'),
});
export type TaskSpec = z.infer<typeof taskSpecSchema>;

export interface Task extends KubeObject {
  spec: TaskSpec;
}

export const TASKS: Resource<Task> = { apiVersion: API_VERSION, plural: 'tasks' };

export function inlineContent({ text, base64 }: TaskFile): Buffer {
  return base64 === undefined ? Buffer.from(text ?? '') : Buffer.from(base64, 'base64');
}

export function totalBytes(list: readonly TaskFile[]): number {
  return list.reduce((sum, file) => sum + (file.stored?.size ?? inlineContent(file).length), 0);
}

const digests = new WeakMap<TaskSpec, string>();

/** The API server sorts keys, so equal specs that came from it have equal digests. */
export function taskDigest({ spec }: Task): string {
  const known = digests.get(spec) ?? digestOf(JSON.stringify(spec));
  digests.set(spec, known);
  return known;
}

export function storedDigestsOf({ spec: { visible, hidden, solution, wrong = [] } }: Task): string[] {
  return [visible, hidden, solution, ...wrong.map(({ files }) => files)]
    .flat()
    .flatMap(({ stored }) => stored?.digest ?? []);
}
