import { cp, mkdtempDisposable, readFile, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import manifest from '../../package.json' with { type: 'json' };
import { ROOT } from '../lib/paths.ts';
import { run } from '../lib/run.ts';

const DESTINATION = 'dist/chart';

/** Packages the chart with these defaults under `images`, and returns the archive's path. */
export async function packageChart(images: Record<string, string>): Promise<string> {
  await using copy = await mkdtempDisposable(join(tmpdir(), 'rollyard-chart-'));
  await cp(join(ROOT, 'charts/rollyard'), copy.path, { recursive: true });
  await cp(join(ROOT, 'LICENSE'), join(copy.path, 'LICENSE'));

  // A document keeps its comments, which `helm show values` prints.
  const file = join(copy.path, 'values.yaml');
  const values = parseDocument(await readFile(file, 'utf8'));
  for (const [key, value] of Object.entries(images)) values.setIn(['images', key], value);
  await writeFile(file, values.toString({ lineWidth: 0 }));

  await run(['helm', 'package', copy.path, `--destination=${DESTINATION}`]);
  return `${DESTINATION}/rollyard-${manifest.version}.tgz`;
}
