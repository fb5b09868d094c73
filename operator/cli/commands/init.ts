import { join } from 'node:path';
import { taskNameOf } from '../../tasks/folder.ts';
import { scaffold } from '../../tasks/scaffold.ts';

/** Beside the bundled program. */
export const TEMPLATES = join(import.meta.dirname, 'templates');

export async function init(kind: string, folder: string): Promise<void> {
  await scaffold(TEMPLATES, kind, folder);
  const word = /^[\w./-]+$/.test(folder) ? folder : `"${folder}"`;
  console.log(`Wrote ${folder}. Try it:\n  rollyard sync ${word}\n  rollyard validate ${taskNameOf(folder)}`);
}
