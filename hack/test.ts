// Runs every test, and ends with one line of totals. Those that need no cluster run while it comes up.
import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LANES } from './lib/lanes.ts';
import { main } from './lib/main.ts';
import { runAttached } from './lib/run.ts';
import { summarize, type Totals } from './lib/test-summary.ts';

const JEST = [
  'node',
  '--experimental-vm-modules',
  '--disable-warning=ExperimentalWarning',
  'node_modules/.bin/jest',
];

async function jest(projects: string[], workers = 1): Promise<Totals> {
  await using folder = await mkdtempDisposable(join(tmpdir(), 'rollyard-totals-'));
  const file = join(folder.path, 'totals.json');
  const flags = [
    `--maxWorkers=${workers}`,
    // A suite that fails halfway may leave a server open.
    '--forceExit',
    '--passWithNoTests',
    '--json',
    `--outputFile=${file}`,
    '--selectProjects',
    ...projects,
  ];
  if ((await runAttached([...JEST, ...process.argv.slice(2), ...flags])) !== 0) process.exitCode = 1;
  return JSON.parse(await readFile(file, 'utf8')) as Totals;
}

await main(async () => {
  const [early, code] = await Promise.all([jest(['unit', 'sandbox'], 2), runAttached(['make', 'cluster'])]);
  if (code !== 0) throw new Error('The cluster did not come up.');
  const runs = [early, await jest(['integration', 'e2e'], LANES.length), await jest(['alone'])];
  if (runs.every((run) => run.numTotalTestSuites === 0)) throw new Error('No test matches.');
  console.log(summarize(...runs));
});
