// Imports a check script from memory, so that no hidden file is ever on a disk that LibreOffice can read.
import { registerHooks } from 'node:module';
import * as z from 'zod';
import { MAX_MESSAGE_LENGTH } from '../../../operator/api/result.ts';
import { shorten } from '../../../operator/api/status.ts';
import type { Files } from '../../../operator/api/submission.ts';
import * as library from '../library/index.ts';
import { sourceOf } from '../modules.ts';
import type { Report } from '../steps.ts';
import { SCRIPT } from '../task.ts';

const LIBRARY = 'rollyard/office';
const LIBRARY_URL = 'task:library';
const MAX_LISTED_INVENTIONS = 20;

const line = z.string().transform((text) => shorten(text, MAX_MESSAGE_LENGTH));

const findingsSchema = z.strictObject({
  checks: z.record(
    z.string(),
    z.object({
      value: z.union([z.boolean().transform(Number), z.number().min(0).max(1)]),
      message: line.optional(),
    }),
  ),
  inventions: z.array(line).default([]),
  evidence: z.string().optional(),
});

const sources = new Map([
  [
    LIBRARY_URL,
    `export const { ${Object.keys(library).join(', ')} } = globalThis[Symbol.for('${LIBRARY}')];`,
  ],
]);
Object.assign(globalThis, { [Symbol.for(LIBRARY)]: library });

registerHooks({
  resolve(specifier, context, next) {
    const { parentURL = '' } = context;
    const isOurs =
      specifier.startsWith('task:') || (parentURL.startsWith('task:') && !specifier.startsWith('node:'));
    if (!isOurs) return next(specifier, context);
    const url = specifier === LIBRARY ? LIBRARY_URL : new URL(specifier, parentURL).href;
    if (!sources.has(url))
      throw new Error(`"${specifier}" is neither "${LIBRARY}" nor a hidden .ts or .json file.`);
    return { url, shortCircuit: true };
  },
  load(url, context, next) {
    const source = sources.get(url);
    if (source === undefined) return next(url, context);
    return { source, format: url.endsWith('.json') ? 'json' : 'module', shortCircuit: true };
  },
});

export type RunScript = (work: library.Work) => Promise<Report & { evidence?: string }>;

let scriptsLoaded = 0;

export async function loadScript(modules: Files): Promise<RunScript> {
  // Node keeps a module for good, by its URL.
  const base = `task://${++scriptsLoaded}/hidden/`;
  const urlOf = (path: string): string => new URL(`./${path}`, base).href;
  for (const [path, content] of modules) sources.set(urlOf(path), sourceOf(path, content));
  const { default: script } = await located(
    () => import(urlOf(SCRIPT)) as Promise<{ default?: library.CheckScript }>,
  );
  if (typeof script !== 'function')
    throw new Error(`hidden/${SCRIPT} must export a function as its default.`);

  return async (work) => {
    const parsed = findingsSchema.safeParse(await located(() => script(work)));
    if (!parsed.success)
      throw new Error(`hidden/${SCRIPT} gave invalid findings: ${z.prettifyError(parsed.error)}`);
    const { inventions, ...rest } = parsed.data;
    return {
      ...rest,
      inventions: inventions.slice(0, MAX_LISTED_INVENTIONS),
      inventionCount: inventions.length,
    };
  };
}

/** Adds to an error the line of the Task's code that it came from. */
async function located<T>(run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    const [place = `hidden/${SCRIPT}`] =
      /(?<=task:\/\/\d+\/)hidden\/[^:\s]+:\d+/.exec((error as Error | undefined)?.stack ?? '') ?? [];
    throw new Error(`${place}: ${shorten(String(error))}`);
  }
}
