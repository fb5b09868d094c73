// make sweep [ARGS='GROUP...']: times the commands and routes that the benchmark leaves out, on a small and a large input.
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { site } from '../../support/site.ts';
import { timed } from '../measure.ts';
import { GROUPS } from './groups.ts';

const chosen = process.argv.slice(2);

for (const [name, { unit, sizes, run }] of Object.entries(GROUPS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  const table: Record<string, Record<string, number>> = {};
  for (const size of sizes) {
    await using folder = await mkdtempDisposable(join(tmpdir(), 'rollyard-sweep-'));
    async function time<T>(title: string, work: () => Promise<T>) {
      const [ms, result] = await timed(work);
      (table[title] ??= {})[`${size} ${unit}`] = Math.round(ms);
      return result;
    }
    await run({ size, folder: folder.path, time }).finally(() => site.tidy());
  }
  console.log(`${name}: milliseconds, from one run each`);
  console.table(table);
}
process.exit(0);
