import { existsSync } from 'node:fs';
import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { GRADERS } from '../../graders/registry.ts';
import { isFolder } from './files.ts';
import { taskNameOf } from './folder.ts';
import { SETTINGS_FILE } from './layout.ts';
import { isClutter } from './portable.ts';
import { settingsSchema } from './settings.ts';

const SCHEMA_FILE = 'task.schema.json';

/** The JSON Schema of `task.yaml`, with each grader's options. */
export function editorSchema(): z.core.JSONSchema.BaseSchema {
  const graders = [...GRADERS].map(([name, { optionsSchema }]) =>
    z.strictObject({
      name: z.literal(name),
      options: optionsSchema.safeParse({}).success ? optionsSchema.optional() : optionsSchema,
    }),
  );
  const schema = settingsSchema.extend({ grader: z.union(graders).optional() });
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7', unrepresentable: 'any' });
}

/** Copies one of the templates to a new or empty folder, with a schema that editors find there. */
export async function scaffold(templates: string, kind: string, folder: string): Promise<void> {
  const kinds = await readdir(templates);
  if (!kinds.includes(kind)) throw new Error(`There is no kind "${kind}". The kinds: ${kinds.join(', ')}.`);
  taskNameOf(folder);
  if (existsSync(folder) && !(isFolder(folder) && (await readdir(folder)).every(isClutter)))
    throw new Error(`${folder} is there already. Name a new or empty folder.`);

  await cp(join(templates, kind), folder, { recursive: true, force: false });
  await writeFile(join(folder, SCHEMA_FILE), `${JSON.stringify(editorSchema(), undefined, 2)}\n`);
  const settings = join(folder, SETTINGS_FILE);
  await writeFile(
    settings,
    `# yaml-language-server: $schema=./${SCHEMA_FILE}\n${await readFile(settings, 'utf8')}`,
  );
}
