// With the mock provider, which answers at once.
import { deepEqual, equal } from 'node:assert/strict';
import { call } from '../../support/api.ts';
import { installWithJudge, startProvider, stopProvider } from '../../support/provider-pod.ts';
import { API_KEY } from '../../support/provider.ts';
import { Release } from '../../support/release.ts';
import { site } from '../../support/site.ts';
import { times } from '../../support/times.ts';
import { http, rollyard, type Trial } from './trial.ts';

export async function episode({ size, folder, time }: Trial) {
  // To check each request's signatures, the mock of Anthropic would take longer than all the rest.
  const { openai } = await startProvider(site);
  const secret = [`--from-literal=apiKey=${API_KEY}`, `--from-literal=baseUrl=${openai}`];
  await site.kubectl(['create', 'secret', 'generic', 'agent-sweep', ...secret]);
  try {
    const script = Array.from({ length: size }, () => [['shell', { command: 'seq 1000' }]]);
    const model = ['--agent=openai/agree', '--secret=agent-sweep', `--max-steps=${size}`];
    const graded = await time('run, with a model', () =>
      rollyard('run', 'simple-dff', ...model, '--extra', JSON.stringify({ script }), '-o', 'json'),
    );
    const { metadata, status } = JSON.parse(graded);
    equal(status.agent.usage.steps, size);
    await time('GET /trace', () => http(`/rollouts/${metadata.uid}/trace`));
    await time('export', () => rollyard('export', metadata.name, folder));
  } finally {
    await Promise.all([stopProvider(site), site.kubectl(['delete', 'secret', 'agent-sweep'])]);
  }
}

export async function judge({ size, time }: Trial) {
  const [release, model] = [new Release('sweep'), 'anthropic/agree'];
  try {
    await installWithJudge(release, model);
    const check = async () =>
      deepEqual((await call('POST /checks/judge', { where: release })).body, { model });
    await time('POST /checks/judge, the first', check);
    await time('POST /checks/judge, at once', () => times(size, check));
  } finally {
    await release.remove();
  }
}
