// Imports a Task's hidden modules from memory, so that none is ever on a disk that LibreOffice can read.
import { registerHooks } from 'node:module';
import { shorten } from '../../../operator/api/status.ts';
import type { Files } from '../../../operator/api/submission.ts';
import * as library from '../library/index.ts';
import { sourceOf } from '../modules.ts';

const LIBRARY = 'rollyard/office';
const LIBRARY_URL = 'task:library';

// In a bundle the library has no file to import, so a stub hands it over through a global.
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

let imports = 0;

/** The default export of one of the modules, which may import the others. */
export async function importDefault(modules: Files, entry: string): Promise<unknown> {
  // Node keeps a module for good, by its URL.
  const base = `task://${++imports}/hidden/`;
  const urlOf = (path: string): string => new URL(`./${path}`, base).href;
  for (const [path, content] of modules) sources.set(urlOf(path), sourceOf(path, content));
  return (await located(entry, () => import(urlOf(entry)) as Promise<{ default?: unknown }>)).default;
}

/** Adds to an error the line of the Task's code that it came from, or else the entry's name. */
export async function located<T>(entry: string, run: () => T | Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    const [place = `hidden/${entry}`] =
      /(?<=task:\/\/\d+\/)hidden\/[^:\s]+:\d+/.exec((error as Error | undefined)?.stack ?? '') ?? [];
    throw new Error(`${place}: ${shorten(String(error))}`);
  }
}
