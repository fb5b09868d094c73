import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type * as z from 'zod';
import { messageOf } from './errors.ts';

export type FieldPath = readonly PropertyKey[];

export interface Mistake {
  path: FieldPath;
  message: string;
}

export interface YamlFile {
  value: unknown;
  /** Puts the file, line and field before the message. A missing field has its parent's line. */
  explain: (mistake: Mistake) => string;
}

/** Throws an error that names the file and line if the text is not YAML. */
export function readYaml(text: string, file: string): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const at = (offset = 0): string => `${file}:${lineCounter.linePos(offset).line}`;

  // Those after the first are mostly its echoes.
  const [syntaxError] = document.errors;
  if (syntaxError) throw new Error(`${at(syntaxError.pos[0])}: ${syntaxError.message}`);
  try {
    return {
      value: document.toJS(),
      explain: ({ path, message }) =>
        [at(offsetOf(document.contents, path)), path.join('.'), message].filter(Boolean).join(': '),
    };
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

function offsetOf(node: unknown, [step, ...rest]: FieldPath): number | undefined {
  if (step === undefined) return undefined;
  const pair = isMap(node)
    ? node.items.find(({ key }) => isScalar(key) && String(key.value) === step)
    : undefined;
  const item = isSeq(node) ? node.items[Number(step)] : undefined;
  const start = pair?.key ?? item;
  return offsetOf(pair?.value ?? item, rest) ?? (isNode(start) ? start.range?.[0] : undefined);
}

export function mistakesIn(error: z.ZodError | undefined): Mistake[] {
  return (error?.issues ?? []).flatMap((issue): Mistake[] => {
    const { path } = issue;
    if (issue.code === 'unrecognized_keys')
      return issue.keys.map((key) => ({ path: [...path, key], message: 'unknown field' }));
    return (issue.code === 'invalid_key' ? issue.issues : [issue]).map(({ message }) => ({ path, message }));
  });
}

/** Throws an error that names the file, line and field of each mistake. */
export function parseYaml<T>(schema: z.ZodType<T>, text: string, file: string): T {
  const { value, explain } = readYaml(text, file);
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return parsed.data;
  throw new Error(mistakesIn(parsed.error).map(explain).join('\n'));
}
