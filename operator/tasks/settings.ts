import { isNode, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { taskSpecSchema } from '../api/task.ts';

const { environment, prompt, args, timeoutSeconds, grader } = taskSpecSchema.shape;

/** What `task.yaml` may say. A folder that extends another need not repeat any of it. */
const settingsSchema = z
  .strictObject({
    version: z.literal(1),
    extends: z.string(),
    labels: z.record(z.string(), z.string()),
    environment,
    prompt,
    promptSuffix: z.string(),
    args: args.unwrap(),
    timeoutSeconds: timeoutSeconds.unwrap(),
    grader: z.strictObject(grader.shape),
  })
  .partial();
export type TaskSettings = z.infer<typeof settingsSchema>;

/** Throws an error that names the file, line and field of each mistake. */
export function parseSettings(text: string, file: string): TaskSettings {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset = 0): string => `${file}:${lineCounter.linePos(offset).line}`;

  const [syntaxError] = document.errors;
  if (syntaxError) throw new Error(`${at(syntaxError.pos[0])}: ${syntaxError.message}`);
  const parsed = settingsSchema.safeParse(document.toJS());
  if (parsed.success) return parsed.data;

  const lines = parsed.error.issues.map((issue) => {
    const isUnknown = issue.code === 'unrecognized_keys';
    const path = isUnknown ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const node = document.getIn(path, true) ?? document.getIn(path.slice(0, -1), true);
    const field = path.length > 0 ? `${path.join('.')}: ` : '';
    return `${at(isNode(node) ? node.range?.[0] : 0)}: ${field}${isUnknown ? 'unknown field' : issue.message}`;
  });
  throw new Error(lines.join('\n'));
}
