import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { fetchRows } from '../../client/evals.ts';
import { fetchUsage } from '../../client/usage.ts';
import { flatten, toJsonLines } from '../../results/flat.ts';
import type { Row } from '../../results/ledger.ts';
import { rowOf } from '../../results/row.ts';
import { saveAttempt } from '../attempt-folder.ts';
import { prefetched, ROWS_IN_BATCH } from '../prefetch.ts';
import { startProgress } from '../progress.ts';
import { counted } from '../reports/phrases.ts';
import type { Session } from '../session.ts';

const CONCURRENCY = 8;

export async function exportTo(session: Session, name: string, folder: string): Promise<void> {
  const found = await session.named(name);
  const gateway = await session.gateway();
  const [file, object, rows] =
    'evaluation' in found
      ? ['eval.json', found.evaluation, await fetchRows(found.evaluation, gateway)]
      : ['rollout.json', found.rollout, [rowOf(found.rollout, await fetchUsage(found.rollout, gateway))]];

  await mkdir(folder, { recursive: true });
  if ((await readdir(folder)).length > 0) throw new Error(`${folder} is not empty. Choose a new folder.`);
  await writeFile(join(folder, file), `${JSON.stringify(object, undefined, 2)}\n`);
  await writeFile(join(folder, 'results.jsonl'), toJsonLines(flatten(rows)));

  const made = rows.filter(({ rollout }) => rollout);
  const progress = startProgress();
  let done = 0;
  let missing = 0;
  async function save(batch: readonly Row[]): Promise<void> {
    const store = await prefetched(gateway, session.namespace, batch);
    for (const row of batch) {
      const place = join(folder, row.task, `${row.attempt}`);
      for (const problem of await saveAttempt(store, session.namespace, row, place)) {
        progress.say(`Could not write ${problem}`);
        missing++;
      }
      progress.show(++done, made.length, 'attempts');
    }
  }
  // A few attempts are still written side by side.
  const size = Math.min(ROWS_IN_BATCH, Math.ceil(made.length / CONCURRENCY));
  const batches = Map.groupBy(made, (_row, index) => Math.floor(index / size));
  await new PQueue({ concurrency: CONCURRENCY })
    .addAll([...batches.values()].map((batch) => () => save(batch)))
    .finally(() => progress.stop());

  const gaps = missing > 0 ? `, with ${counted(missing, 'part')} missing` : '';
  console.log(
    `Wrote ${counted(made.length, 'attempt')} of ${rows.length.toLocaleString('en')} to ${folder}${gaps}.`,
  );
  if (missing > 0) process.exitCode = 1;
}
