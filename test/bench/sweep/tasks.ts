import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KiB } from '../../../operator/api/limits.ts';
import { OWN_INPUTS } from '../../../operator/tasks/apply.ts';
import { site } from '../../support/site.ts';
import { firstEvent, http, rollyard, type Trial } from './trial.ts';

const DATASET = 'test/fixtures/verilog-eval/dataset_spec-to-rtl';
const GDPVAL = 'rollyard.dev/source=gdpval';

const markSynced = () =>
  site.kubectl(['label', 'rytask', '-l', 'rollyard.dev/suite=verilog-eval', 'made-by=test']);

export async function tasks({ size, folder, time }: Trial) {
  const [dataset, out] = [join(folder, 'dataset_spec-to-rtl'), join(folder, 'tasks')];
  for (const file of readdirSync(DATASET).filter((name) => name.startsWith('Prob900')))
    for (let number = 1; number <= size; number++)
      cpSync(join(DATASET, file), join(dataset, file.replace('900', String(number).padStart(3, '0'))));
  await time('import verilog-eval', () => rollyard('import', 'verilog-eval', dataset, '--out', out));
  await time('sync', () => rollyard('sync', out));
  await time('sync, unchanged', () => rollyard('sync', out)).finally(markSynced);
  await time('sync --dry-run', () => rollyard('sync', out, '--dry-run'));
  await time('GET /tasks', () => http('/tasks'));
  await time('completion of a Task', () => rollyard('complete', '--', 'run', ''));
  await time('hud --print-tasks', () => rollyard('hud', 'verilog', '--print-tasks'));
  const name = await time('eval --all --detach', () =>
    rollyard('eval', '--all', '--agent', 'none', '--concurrency', '1', '--detach'),
  );
  await time('GET /events/evals', () => firstEvent(`/events/evals?name=${name}`));
  await time('suspend', () => rollyard('suspend', name));
  await time('resume', () => rollyard('resume', name));
  await time('cancel', () => rollyard('cancel', name));
  for (const task of readdirSync(out).slice(1)) rmSync(join(out, task), { recursive: true });
  await time('sync --prune', () => rollyard('sync', out, '--prune'));
}

/** The built-in Tasks get the inputs that they have. A made-up one gets a KiB for each other file in the download. */
export async function gdpval({ size, folder, time }: Trial) {
  for (const task of ['acct-afc-audit-sampling', 'medsec-pathology-forms'])
    cpSync(`tasks/${task}/visible`, join(folder, task), { recursive: true });
  for (let number = 0; number < size; number++) {
    mkdirSync(join(folder, `other-${number}`));
    writeFileSync(join(folder, `other-${number}/${number}.xlsx`), '');
  }
  writeFileSync(join(folder, 'made-up.bin'), randomBytes(size * KiB));
  await site.task('made-up', { visible: [{ path: 'made-up.bin', text: 'Generated.' }] });
  await site.kubectl(['label', 'rytask', 'made-up', GDPVAL]);
  await time('import gdpval', () => rollyard('import', 'gdpval', folder)).finally(() =>
    site.kubectl(['label', 'rytask', '-l', GDPVAL, `${OWN_INPUTS}-`]),
  );
}
