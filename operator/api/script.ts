// The `script` grader's options. The controller reads them too, since they shape the pod and its deadline.
import * as z from 'zod';
import { image } from './container.ts';
import { inMiB, MAX_HIDDEN_BYTES, MAX_SCRIPT_HIDDEN_BYTES } from './limits.ts';
import { relativePath, shellCommand, type TaskSpec } from './task.ts';

export const SCRIPT_GRADER = 'script';

const takenPath = z
  .string()
  .regex(/^[^*\0]*$/, 'expected a file or a folder, and not a pattern')
  .transform((path) => path.replace(/^\.\/(?=.)|(?<=.)\/$/g, ''))
  .refine(
    (path) => path === '.' || relativePath.safeParse(path).success,
    'expected a path below /workspace, such as src',
  );

export const scriptOptionsSchema = z.strictObject({
  command: shellCommand.describe('Writes the verdict. It runs in bash, among the hidden files.'),
  files: z
    .array(takenPath, 'expected a list of what the agent is to change, such as [src], or [] for nothing')
    .max(100)
    .describe('The files and folders of /workspace that are taken from the agent. There may be none.'),
  timeoutSeconds: z
    .int()
    .min(1)
    .max(24 * 3600)
    .default(120)
    .describe('A submission that keeps the command running for longer scores 0.'),
  prepare: shellCommand.optional().describe('Runs in the same way before the Rollout is Ready.'),
  image: image.optional().describe("Where the commands run, if not in the agent's image."),
  page: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('In a browser Environment: the address that is open when the agent begins.'),
});
export type ScriptOptions = z.infer<typeof scriptOptionsSchema>;

/** Undefined for another grader's Task. Mistakes in the options are for the grader to name. */
export function scriptOf({ grader }: Pick<TaskSpec, 'grader'>): Partial<ScriptOptions> | undefined {
  return grader.name === SCRIPT_GRADER
    ? (scriptOptionsSchema.safeParse(grader.options).data ?? {})
    : undefined;
}

/** The rest of a sentence about hidden files of this size, if they are too large for their grader. */
export function hiddenExcess(bytes: number, graderName: string): string | undefined {
  const limit = graderName === SCRIPT_GRADER ? MAX_SCRIPT_HIDDEN_BYTES : MAX_HIDDEN_BYTES;
  return bytes > limit ? `${inMiB(bytes)}, and the limit is ${inMiB(limit)}.` : undefined;
}
