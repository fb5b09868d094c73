// Most licences ask that their text goes wherever the code does, and a bundle drops it.
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

const PACKAGE = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LEGAL = /^(licen[cs]e|copying|notice)/i;

async function noticeOf(folder: string): Promise<string> {
  const manifest = await readFile(join(folder, 'package.json'), 'utf8');
  const { name, version, license = '' } = JSON.parse(manifest) as Record<string, string>;
  const files = (await readdir(folder)).filter((file) => LEGAL.test(file));
  const texts = await Promise.all(files.map((file) => readFile(join(folder, file), 'utf8')));
  return [`==== ${name} ${version} ${license}`, ...texts].join('\n\n');
}

/** Gives each folder of dist/ the licences of the packages that were bundled into it. */
export async function writeNotices(metafiles: readonly Metafile[]): Promise<void> {
  const outputs = metafiles.flatMap(({ outputs }) => Object.entries(outputs));
  for (const [folder, files] of Map.groupBy(outputs, ([path]) => path.split('/', 2).join('/'))) {
    const inputs = files.flatMap(([, { inputs }]) => Object.keys(inputs));
    const packages = new Set(inputs.flatMap((input) => PACKAGE.exec(input)?.[0] ?? []));
    const notices = await Promise.all([...packages].sort().map(noticeOf));
    if (notices.length > 0) await writeFile(join(folder, 'NOTICES.txt'), notices.join('\n\n'));
  }
}
