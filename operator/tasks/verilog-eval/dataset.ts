import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { requireFolder } from '../files.ts';

const DATASET_FOLDER = 'dataset_spec-to-rtl';
const PROBLEM_FILE = /^(Prob\d+_.+)_(?:prompt\.txt|ref\.sv|test\.sv)$/;

export interface Problem {
  /** Such as `Prob035_count1to10`. */
  id: string;
  prompt: string;
  reference: string;
  testbench: string;
}

export interface Dataset {
  problems: Problem[];
  /** Upstream's notice, which a dataset folder that was copied alone comes without. */
  licence: string | undefined;
}

/** Reads VerilogEval v2 from its repository, or from the dataset folder in it. */
export async function readDataset(root: string): Promise<Dataset> {
  requireFolder(root);
  const folder = existsSync(join(root, DATASET_FOLDER)) ? join(root, DATASET_FOLDER) : root;
  const names = await readdir(folder);
  if (names.some((name) => name.endsWith('_ifc.txt')))
    throw new Error(`${folder} holds the code-completion problems. Only ${DATASET_FOLDER} can be imported.`);

  const ids = new Set(names.sort().flatMap((name) => PROBLEM_FILE.exec(name)?.[1] ?? []));
  if (ids.size === 0) {
    throw new Error(
      `${root} is not VerilogEval v2: expected files like Prob001_zero_prompt.txt in it, or in its ${DATASET_FOLDER}.`,
    );
  }
  const problems: Problem[] = [];
  for (const id of ids) {
    const read = (ending: string): Promise<string> => readText(join(folder, `${id}_${ending}`));
    const [prompt, reference, testbench] = await Promise.all([
      read('prompt.txt'),
      read('ref.sv'),
      read('test.sv'),
    ]);
    problems.push({ id, prompt, reference, testbench });
  }
  return { problems, licence: await licenceNear(folder) };
}

async function licenceNear(folder: string): Promise<string | undefined> {
  const paths = [join(folder, 'LICENSE'), join(folder, '..', 'LICENSE')].filter(existsSync);
  // The folder may have been copied into a project that has a licence of its own.
  return (await Promise.all(paths.map(readText))).find((text) => text.includes('NVIDIA'));
}

/** Without a byte-order mark or carriage returns. */
async function readText(path: string): Promise<string> {
  if (!existsSync(path)) throw new Error(`${path} is missing.`);
  const text = new TextDecoder().decode(await readFile(path)).replaceAll('\r\n', '\n');
  if (text.trim() === '') throw new Error(`${path} is empty.`);
  return text;
}
