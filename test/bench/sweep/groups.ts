import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KiB, MiB } from '../../../operator/api/limits.ts';
import { call, request } from '../../support/api.ts';
import { site } from '../../support/site.ts';
import { holdPort } from '../../support/ssh.ts';
import { times } from '../../support/times.ts';
import { finishedEval } from '../made-up-eval.ts';

const DATASET = 'test/fixtures/verilog-eval/dataset_spec-to-rtl';

interface Trial {
  size: number;
  /** Empty, and removed afterwards. */
  folder: string;
  time: <T>(title: string, work: () => Promise<T>) => Promise<T>;
}

async function rollyard(...args: string[]) {
  const { exitCode, stdout, stderr } = await site.cli(args);
  if (exitCode !== 0) throw new Error(`rollyard ${args.join(' ')}: ${stderr}`);
  return stdout;
}

async function http(target: string, body?: unknown) {
  const answer = await call(target, { body });
  if (answer.status >= 300) throw new Error(`${target}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

/** Until it prints its address. */
async function listening(...args: string[]) {
  (await holdPort('rollyard', ['-n', site.namespace, ...args])).stop();
}

async function firstEvent(target: string) {
  const response = await request(target);
  await once(response, 'data');
  response.destroy();
}

const markSynced = () =>
  site.kubectl(['label', 'rytask', '-l', 'rollyard.dev/suite=verilog-eval', 'made-by=test']);

async function tasks({ size, folder, time }: Trial) {
  const [dataset, out] = [join(folder, 'dataset_spec-to-rtl'), join(folder, 'tasks')];
  for (const file of readdirSync(DATASET).filter((name) => name.startsWith('Prob900')))
    for (let number = 1; number <= size; number++)
      cpSync(join(DATASET, file), join(dataset, file.replace('900', String(number).padStart(3, '0'))));
  await time('import verilog-eval', () => rollyard('import', 'verilog-eval', dataset, '--out', out));
  await time('sync', () => rollyard('sync', out));
  await time('sync, unchanged', () => rollyard('sync', out)).finally(markSynced);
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
}

async function largeFile({ size, folder, time }: Trial) {
  const [task, content] = [join(folder, 'sweep'), randomBytes(size * MiB)];
  await time('init', () => rollyard('init', 'verilog', task));
  writeFileSync(join(task, 'visible/data.bin'), content);
  await time('sync', () => rollyard('sync', task));
  await time('sync, unchanged', () => rollyard('sync', task));
  await site.kubectl(['label', 'rytask', 'sweep', 'made-by=test']);
  const name = await time('start, cold', () => rollyard('start', 'sweep'));
  await time('PUT /files', () => http(`PUT /rollouts/${name}/files?path=copy.bin`, content));
  await time('GET /files', () => http(`/rollouts/${name}/files?path=copy.bin`));
  await time('POST /exec, as output', () => http(`/rollouts/${name}/exec`, { command: 'base64 copy.bin' }));
  await time('POST /act, as output', () =>
    http(`/rollouts/${name}/act`, { tool: 'shell', input: { command: 'base64 copy.bin' } }),
  );
  await time('ssh, as input', () => site.cli(['ssh', name, '--', 'cat >/dev/null'], { input: content }));
  await time('cancel', () => rollyard('cancel', name));
}

async function submission({ size, folder, time }: Trial) {
  mkdirSync(join(folder, 'sources'));
  for (let number = 0; number < size; number++)
    writeFileSync(
      join(folder, `sources/part_${number}.sv`),
      `// ${'x'.repeat(4 * KiB)}\nmodule part_${number}; endmodule\n`,
    );
  const graded = await time('run --files, cold', () =>
    rollyard('run', 'simple-dff', '--files', folder, '-o', 'json'),
  );
  const { metadata, status } = JSON.parse(graded);
  const stored = `/rollouts/${metadata.uid}/submissions/${status.artifacts.submission}`;
  await time('GET a submission', () => http(stored));
  await time('GET one of its files', () => http(`${stored}/content?path=sources/part_0.sv`));
  await time('logs', () => rollyard('logs', metadata.name));
  await time('export', () => rollyard('export', metadata.name, join(folder, 'export')));
  await time('regrade, cold', () => rollyard('regrade', metadata.name));
}

async function results({ size, time }: Trial) {
  const shape = { tasks: size / 10, attempts: 10 };
  const [name, other] = [
    (await finishedEval(shape)).metadata.name,
    (await finishedEval(shape)).metadata.name,
  ];
  await time('results', () => rollyard('results', name));
  for (const format of ['csv', 'json'])
    await time(`results -o ${format}`, () => rollyard('results', name, '-o', format));
  await time('results, of two', () => rollyard('results', name, other));
  await time('attach', () => rollyard('attach', name));
  await time('GET /grid', () => http(`/evals/${name}/grid`));
  await time('GET an attempt', () => http(`/evals/${name}/tasks/task-0/attempts/1`));
  await time('GET a comparison', () => http(`/evals/${name}/comparisons/${other}`));
  await time('GET /evals', () => http('/evals'));
}

async function rollouts({ size, time }: Trial) {
  const made = await times(size, () => site.rollouts.create({ task: 'simple-dff', cancel: true }), 8);
  for (const rollout of made) await site.rollouts.finished(await site.rollouts.get(rollout.metadata.name));
  const { metadata } = made[0]!;
  await time('GET /rollouts', () => http('/rollouts'));
  await time('GET /rollouts, filtered', () => http('/rollouts?phase=Graded'));
  await time('GET a Rollout', () => http(`/rollouts/${metadata.name}`));
  await time('completion of a Rollout', () => rollyard('complete', '--', 'logs', ''));
  await time('GET /environments', () => http('/environments'));
  await time('GET /rights', () => http('/rights'));
  await time('version', () => rollyard('version'));
  await time('doctor, cold', () => site.cli(['doctor']));
}

async function browser({ size, time }: Trial) {
  const name = await rollyard('start', 'todo-create-groceries');
  const act = (tool: string, input = {}) => http(`/rollouts/${name}/act`, { tool, input });
  const [, ref] = /textbox.*\[ref=(\w+)/.exec((await act('browser_snapshot')).content[0].text)!;
  for (let item = 0; item < size; item++)
    await act('browser_type', { ref, text: `Item ${item}`, submit: true });
  await time('GET /tools', () => http(`/rollouts/${name}/tools`));
  const { content } = await time('POST /act, a snapshot', () => act('browser_snapshot'));
  if (!/Item 0\b/.test(content[0].text)) throw new Error(`No item was added: ${content[0].text}`);
  await time('GET /screenshot', () => http(`/rollouts/${name}/screenshot`));
  await time('connect', () => listening('connect', name));
  await time('watch', () => listening('watch', name, '--no-open'));
  await time('ui', () => listening('ui', '--no-open'));
  await time('POST /submit', () => http(`/rollouts/${name}/submit`, {}));
}

export const GROUPS = {
  tasks: { unit: 'Tasks', sizes: [10, 999], run: tasks },
  file: { unit: 'MiB', sizes: [1, 200], run: largeFile },
  submission: { unit: 'files', sizes: [9, 900], run: submission },
  results: { unit: 'attempts', sizes: [10, 10_000, 100_000], run: results },
  browser: { unit: 'todo items', sizes: [1, 90], run: browser },
  rollouts: { unit: 'Rollouts', sizes: [10, 2_000], run: rollouts },
};
