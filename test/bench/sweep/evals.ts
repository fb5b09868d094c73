import { finishedEval } from '../made-up-eval.ts';
import { site } from '../../support/site.ts';
import { http, rollyard, type Trial } from './trial.ts';

export async function results({ size, time }: Trial) {
  const shape = { tasks: size / 10, attempts: 10 };
  const [name, other] = [
    (await finishedEval(shape)).metadata.name,
    (await finishedEval(shape)).metadata.name,
  ];
  await time('results', () => rollyard('results', name));
  for (const format of ['csv', 'json', 'jsonl'])
    await time(`results -o ${format}`, () => rollyard('results', name, '-o', format));
  await time('results, of two', () => rollyard('results', name, other));
  await time('attach', () => rollyard('attach', name));
  await time('GET /grid', () => http(`/evals/${name}/grid`));
  await time('GET an attempt', () => http(`/evals/${name}/tasks/task-0/attempts/1`));
  await time('GET a comparison', () => http(`/evals/${name}/comparisons/${other}`));
  await time('GET /evals', () => http('/evals'));
  await time('GET an Eval', () => http(`/evals/${name}`));
}

export async function exported({ size, folder, time }: Trial) {
  const { metadata } = await finishedEval({ tasks: size / 10, attempts: 10, stored: await site.run() });
  await time('export, of an Eval', () => rollyard('export', metadata.name, folder));
}

/** Commands that wait for real pods. */
export async function attempts({ size, time }: Trial) {
  await time('validate', () => rollyard('validate', 'simple-dff', '--no-wrong', `--runs=${size / 2}`));
  const evaluate = ['eval', 'simple-dff', '--agent=reference', `--attempts=${size}`, '--name=sweep'];
  await time('eval', () => rollyard(...evaluate));
  await time('regrade, of that Eval', () => rollyard('regrade', 'sweep'));
}
