// The Eval resource, with kubectl's view of it.
import { readdirSync } from 'node:fs';
import { afterEach, expect, test } from '@jest/globals';
import type { Eval } from '../../operator/api/eval.ts';
import type { Rollout } from '../../operator/api/rollout.ts';
import { fetchRows } from '../../operator/client/evals.ts';
import { eventually } from '../support/eventually.ts';
import { noteTask, withRubric } from '../support/office-task.ts';
import { write } from '../support/rollouts.ts';
import { site } from '../support/site.ts';
import { witness } from '../support/witness.ts';

const { evals, namespace } = site;
afterEach(() => site.tidy());

const create = (spec = {}) =>
  evals.create({ tasks: ['simple-dff'], agent: { reference: {} }, concurrency: 3, ...spec });
const rowsOf = (evaluation: Eval) => fetchRows(evaluation, site.gateway);
const sleeper = { solve: 'sleep 600' };

test.each([
  ['reference', 1],
  ['none', 0],
])(
  'every built-in Task, with the agent %s',
  async (agent, mean) => {
    const selector = { matchLabels: { 'rollyard.dev/suite': 'built-in' } };
    const { status } = await evals.finished(
      await evals.create({ selector, agent: { [agent]: {} }, judge: 'none', concurrency: 4 }),
    );
    const total = readdirSync('tasks').length;
    expect(status).toMatchObject({
      phase: 'Completed',
      total,
      graded: total,
      failed: 0,
      meanReward: mean,
      standardError: 0,
      judges: ['none'],
    });
    expect(status.passAtK).toEqual([{ k: 1, value: mean, tasks: total }]);
  },
  600_000,
);

test('a lost pod is retried, a broken Task is not, and no fault enters the mean', async () => {
  await site.task('slow', { solve: 'until [ -e go ]; do sleep 0.2; done' });
  await site.task('broken', { hidden: [] });
  const evaluation = await create({ tasks: ['slow', 'broken'] });
  const readyBesides = (earlier?: Rollout) =>
    eventually(async () => {
      const ready = (await site.rolloutsOf(evaluation)).find(
        ({ metadata, status }) => status.phase === 'Ready' && metadata.uid !== earlier?.metadata.uid,
      );
      expect(ready).toBeDefined();
      return ready!;
    });
  const first = await readyBesides();
  await site.kubectl(['delete', 'pod', first.status.podName!, '--wait=false']);
  // The submit that this lets go may cut the connection before it has answered.
  await write(await readyBesides(first), { go: '' }).catch(() => {});
  const finished = await evals.finished(evaluation);
  expect(finished.status).toMatchObject({
    graded: 1,
    failed: 1,
    retried: 1,
    meanReward: 1,
    faults: [{ reason: 'InvalidTask', count: 1 }],
  });
  expect((await rowsOf(finished)).map(({ task, tries }) => [task, tries])).toEqual([
    ['broken', 1],
    ['slow', 2],
  ]);
});

test('it is suspended, resumed and cancelled, and deleting it removes its Rollouts', async () => {
  await site.task('sleepy', sleeper);
  let evaluation = await evals.until(
    await create({ tasks: ['sleepy'], attempts: 5, concurrency: 2, suspend: true }),
    ({ status }) => status.phase === 'Suspended',
  );
  expect(await site.rolloutsOf(evaluation)).toEqual([]);
  evaluation = await evals.until(
    await evals.change(evaluation, { suspend: false }),
    ({ status }) => status.running === 2,
  );
  evaluation = await evals.finished(await evals.change(evaluation, { cancel: true }));
  expect(evaluation.status).toMatchObject({ phase: 'Cancelled', cancelled: 5, graded: 0, running: 0 });
  expect((await site.rolloutsOf(evaluation)).map(({ status }) => status.phase)).toEqual([
    'Cancelled',
    'Cancelled',
  ]);
  await evals.delete(evaluation);
  await eventually(async () => expect(await site.rolloutsOf(evaluation)).toEqual([]));
});

test('under full quotas two Evals wait, and take turns', async () => {
  await site.quota({ pods: 2, 'count/rollouts.rollyard.dev': 30 });
  using seen = await witness(namespace);
  const big = await evals.until(
    await create({ attempts: 12, concurrency: 12 }),
    ({ status }) => status.reason === 'QuotaExceeded',
  );
  const small = await create({ attempts: 2 });
  for (const each of [small, big])
    expect((await evals.finished(each)).status).toMatchObject({ failed: 0, retried: 0, meanReward: 1 });
  expect(seen.ready).toContain(small.metadata.name);
  expect(seen.ready.lastIndexOf(small.metadata.name)).toBeLessThan(12);
});

test('warm pods and finished Rollouts give way to a quota', async () => {
  await site.environment('idle', { warmPool: { min: 1, max: 1 } });
  await eventually(async () => expect(await site.podsOf('idle')).toHaveLength(1));
  await site.environment('busy');
  await site.quota({ pods: 1, 'count/rollouts.rollyard.dev': 1 });
  expect((await evals.finished(await create({ tasks: ['busy'], attempts: 2 }))).status).toMatchObject({
    graded: 2,
    retried: 0,
  });
});

test('it keeps to the Task that it began with, and a regrade takes the new one', async () => {
  await site.cli(['sync', noteTask({ 'solution/deliverable/note.txt': '42' })]);
  const [first, paused] = [
    await create({ tasks: ['note'], judge: 'none', attempts: 2 }),
    await create({ tasks: ['note'], judge: 'none', suspend: true }),
  ];
  expect((await evals.finished(first)).status.meanReward).toBe(0.75);
  await site.cli(['sync', noteTask(withRubric({ checks: { total: 1, thanks: 1 } }))]);

  const resumed = await evals.finished(await evals.change(paused, { suspend: false }));
  expect(resumed.status).toMatchObject({ retried: 0, faults: [{ reason: 'TaskChanged', count: 1 }] });
  const again = await evals.finished(await evals.create({ regrade: first.metadata.name, judge: 'none' }));
  expect(again.status).toMatchObject({ total: 2, graded: 2, meanReward: 0.5 });
});

test('a mistake is named', async () => {
  await expect(evals.create({ tasks: ['simple-dff'] })).rejects.toThrow(
    'give an agent and tasks or a selector',
  );
  const { status } = await evals.finished(await create({ tasks: ['nonesuch'] }));
  expect(status).toMatchObject({ phase: 'Failed', message: 'There is no Task nonesuch.' });
});
