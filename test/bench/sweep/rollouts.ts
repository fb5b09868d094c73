import { site } from '../../support/site.ts';
import { times } from '../../support/times.ts';
import { firstEvent, http, listening, rollyard, type Trial } from './trial.ts';

export async function rollouts({ size, time }: Trial) {
  const made = await times(size, () => site.rollouts.create({ task: 'simple-dff', cancel: true }), 8);
  for (const rollout of made) await site.rollouts.finished(await site.rollouts.get(rollout.metadata.name));
  const { metadata } = made[0]!;
  await time('GET /rollouts', () => http('/rollouts'));
  await time('GET /rollouts, filtered', () => http('/rollouts?phase=Graded'));
  await time('GET a Rollout', () => http(`/rollouts/${metadata.name}`));
  await time('completion of a Rollout', () => rollyard('complete', '--', 'logs', ''));
  await time('GET /environments', () => http('/environments'));
  await time('GET /rights', () => http('/rights'));
  await time('GET /v1/namespaces', () => http('/v1/namespaces'));
  await time('GET /v1/openapi.json', () => http('/v1/openapi.json'));
  await time('GET /events/rollouts', () => firstEvent(`/events/rollouts?name=${metadata.name}`));
  await time('GET /events/environments', () => firstEvent('/events/environments?name=verilog'));
  const { name } = await time('POST /rollouts', () => http('/rollouts', { task: 'simple-dff' }));
  await time('POST /cancel', () => http(`/rollouts/${name}/cancel`, {}));
  await time('completion bash', () => rollyard('completion', 'bash'));
  await time('version', () => rollyard('version'));
  await time('doctor, cold', () => site.cli(['doctor']));
}

export async function browser({ size, time }: Trial) {
  const name = await rollyard('start', 'todo-create-groceries');
  const act = (tool: string, input = {}) => http(`/rollouts/${name}/act`, { tool, input });
  const [, ref] = /textbox.*\[ref=(\w+)/.exec((await act('browser_snapshot')).content[0].text)!;
  for (let item = 0; item < size; item++)
    await act('browser_type', { ref, text: `Item ${item}`, submit: true });
  await time('GET /tools', () => http(`/rollouts/${name}/tools`));
  const { content } = await time('POST /act, a snapshot', () => act('browser_snapshot'));
  if (!/Item 0\b/.test(content[0].text)) throw new Error(`No item was added: ${content[0].text}`);
  await time('GET /screenshot', () => http(`/rollouts/${name}/screenshot`));
  await time('GET /cdp/json', () => http(`/rollouts/${name}/cdp/json`));
  await time('connect', () => listening('connect', name));
  await time('watch', () => listening('watch', name, '--no-open'));
  await time('ui', () => listening('ui', '--no-open'));
  await time('POST /submit', () => http(`/rollouts/${name}/submit`, {}));
  await time('watch, of the replay', () => listening('watch', name, '--no-open'));
}
