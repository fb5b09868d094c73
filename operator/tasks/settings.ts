import * as z from 'zod';
import { MAX_SERVICES, serviceSchema } from '../api/container.ts';
import { objectName } from '../api/fields.ts';
import { FORMAT_VERSIONS, objectionToVersion } from '../api/formats.ts';
import { taskSpecSchema, wrongAnswerSchema } from '../api/task.ts';

const { environment, image, prompt, args, timeoutSeconds, solve, answer, grader } = taskSpecSchema.shape;

const wrongAnswer = z.strictObject(wrongAnswerSchema.omit({ name: true, files: true }).shape);

/** Only a neighbour, so that a folder from elsewhere cannot bring in the author's other files. */
const neighbour = z
  .string()
  .regex(/^\.\.[/\\](?!\.\.?[/\\]?$)[^/\\]+[/\\]?$/, 'expected ../NAME, a task folder beside this one');

/** What `task.yaml` may say. A folder that extends another need not repeat any of it. */
export const settingsSchema = z
  .strictObject({
    version: z
      .literal(FORMAT_VERSIONS['task folder'], {
        error: ({ input }) => objectionToVersion('task folder', input),
      })
      .describe("The folder's format. Without it, 1."),
    extends: neighbour.describe('A task folder, whose keys and files apply unless this one has its own.'),
    labels: z.record(z.string(), z.string()).describe('Labels for the Task.'),
    environment,
    image,
    services: z
      .array(z.strictObject(serviceSchema.shape))
      .max(MAX_SERVICES)
      .describe('More containers in the pod.'),
    prompt,
    promptSuffix: z.string().describe('A paragraph added to the prompt.'),
    args: args.unwrap(),
    timeoutSeconds: timeoutSeconds.unwrap(),
    solve,
    answer,
    grader: z.strictObject(grader.shape),
    wrong: z.record(objectName, wrongAnswer).describe('Known-wrong answers, by their folders in wrong/.'),
    verbatim: z
      .array(z.string())
      .describe('Patterns, such as visible/*.sh, of text files that keep their CRLF and BOM.'),
  })
  .partial();
export type TaskSettings = z.infer<typeof settingsSchema>;
