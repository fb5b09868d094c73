// A release whose judge is a mock that speaks each provider's wire format.
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { TASKS } from '../../operator/api/task.ts';
import { SHORT_CLOCK_SECONDS } from '../support/eventually.ts';
import { NOTE, noteTask, RIGHT_NOTE, RUBRIC, withRubric } from '../support/office-task.ts';
import { installWithJudge } from '../support/provider-pod.ts';
import { API_KEY } from '../support/provider.ts';
import { Release } from '../support/release.ts';
import { artifact, write } from '../support/rollouts.ts';
import { kube } from '../support/site.ts';

const release = new Release('judged');
beforeAll(
  () =>
    installWithJudge(release, 'anthropic/agree', {
      judge: { timeoutSeconds: 3 },
      environments: { workspace: { warmPool: { max: 0 } } },
    }),
  400_000,
);
afterEach(() => release.tidy());
afterAll(() => release.remove());

test('validate passes for every office Task, and with another judge', async () => {
  const { items } = await kube.list(TASKS, { namespace: release.namespace });
  const tasks = items
    .filter(({ spec }) => spec.grader.name === 'office')
    .map(({ metadata }) => metadata.name);
  const validate = async (...words: string[]) =>
    (await release.cli(['validate', ...words, '--runs=1', '--no-wrong'])).stdout;
  expect(await validate(...tasks)).toMatch(
    /reference 1, none 0 \(judge: anthropic\/agree\)[^]*4 of 4 Tasks are valid/,
  );
  expect(await validate(tasks[0]!, '--judge', 'openai/agree')).toContain(
    'reference 1, none 0 (judge: openai/agree)',
  );
}, 300_000);

test('explanations are brief in the status and whole in the store, and the key is in no pod', async () => {
  const axes = { ...RUBRIC.axes, clarity: { weight: 1, question: '[unmet]' } };
  await release.cli(['sync', noteTask(withRubric({ axes }))]);
  const rollout = await release.start({ task: 'note', judge: 'anthropic/429.500.nonsense.silent.agree' });
  expect(JSON.stringify(await release.pod(rollout))).not.toMatch(
    new RegExp(`${API_KEY}|secretKeyRef|"secret"`),
  );
  await write(rollout, { [NOTE]: RIGHT_NOTE }, release);
  const status = await release.submit(rollout);
  const result = JSON.parse(await text(await artifact(rollout, status.artifacts!.result!, release)));

  expect(status).toMatchObject({ reward: 0.85, passed: false });
  const [brief, whole] = [status, result].map(({ subscores }) => subscores[1].subscores[1]);
  expect(brief).toMatchObject({
    name: 'clarity',
    value: 0,
    message: expect.stringMatching(/^Badly done.*…$/),
  });
  expect(whole.message).toHaveLength(412);
});

test('a judge that keeps failing gives no score, and the snapshot can be regraded', async () => {
  await release.cli(['sync', noteTask()]);
  await release.environment('hasty', { gradingTimeoutSeconds: SHORT_CLOCK_SECONDS }, 'note');
  const judges = ['anthropic/429', 'openai/500', 'anthropic/nonsense', 'openai/silent'];
  const failed = await Promise.all(judges.map((judge) => release.run({ task: 'hasty', judge })));
  for (const { status } of failed) {
    expect(status).toMatchObject({ phase: 'Failed', reason: 'JudgeUnavailable' });
    expect([status.reward, status.artifacts?.submission]).toEqual([undefined, expect.any(String)]);
  }
  const { stdout } = await release.cli(['regrade', failed[3]!.metadata.name, '--judge', 'openai/agree']);
  expect(stdout).toContain('Graded (Regraded), reward 1');
});

test('a missing Secret stops its judge before Ready, and nothing else', async () => {
  const { status } = await release.run({ task: 'medsec-pathology-forms', judge: 'keyless/agree' });
  expect(status).toMatchObject({
    reason: 'JudgeNotConfigured',
    message: expect.stringContaining('Secret "absent"'),
  });
});
