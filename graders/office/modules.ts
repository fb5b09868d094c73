import { stripTypeScriptTypes } from 'node:module';
import { Fault } from '../../operator/api/result.ts';
import type { Files } from '../../operator/api/submission.ts';

/** The hidden files that a check script can import. */
export function modulesIn(hidden: Files): Files {
  return new Map([...hidden].filter(([path]) => /\.(ts|json)$/.test(path)));
}

/** A module as JavaScript or JSON, with every line in its place. None of it is run. */
export function sourceOf(path: string, content: Buffer): string {
  const text = new TextDecoder().decode(content);
  try {
    return path.endsWith('.ts') ? stripTypeScriptTypes(text) : JSON.stringify(JSON.parse(text));
  } catch (error) {
    const { message, stack = '' } = error as Error;
    // Node gives a syntax error's line only at the top of its stack.
    const [line = ''] = /^:\d+/.exec(stack) ?? [];
    throw new Fault('InvalidTask', `hidden/${path}${line}: ${message}`);
  }
}
