import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { NO_USAGE } from '../../../operator/api/agent.ts';
import { evalSpecSchema } from '../../../operator/api/eval.ts';
import { entryFor, rolloutFor } from '../../../operator/controllers/eval/attempts.ts';
import { decide } from '../../../operator/controllers/eval/decide.ts';
import { planAttempts, planRegrade } from '../../../operator/controllers/eval/plan.ts';
import { progressStatus } from '../../../operator/controllers/eval/status.ts';
import { Ledger, segmentsToKeep } from '../../../operator/results/ledger.ts';
import { tryOf } from '../../../operator/results/tries.ts';
import { at, metadata, T0, task } from '../../support/objects.ts';

const tasks = ['a', 'b'].map((name) => ({ ...task(), metadata: metadata(name, { labels: { name } }) }));
const evaluation = (spec = {}, name = 'trial'): any => ({
  metadata: metadata(name),
  spec: evalSpecSchema.parse({ selector: {}, agent: { none: {} }, attempts: 2, concurrency: 2, ...spec }),
  status: { phase: 'Running' },
});
const empty = planAttempts(evaluation().spec, tasks) as Ledger;
const SUBMISSION = `sha256:${'1'.repeat(64)}`;

function child(slot: number, status: object, { number = 1, isGone = false, ledger = empty } = {}): any {
  const made = rolloutFor(evaluation(), ledger, { slot, number });
  const rollout = {
    ...made,
    metadata: { ...made.metadata, uid: `uid-${slot}-${number}` },
    status: { finishedAt: at(0), ...status },
  };
  return { slot, number, isGone, rollout, usage: NO_USAGE };
}
const record = (ledger: Ledger, ended: any, spec = {}) =>
  new Ledger(ledger.plan, [...ledger.entries, entryFor(evaluation(spec), ledger, ended, at(0))]);

const graded = { phase: 'Graded', reward: 1, passed: true };
const lost = { phase: 'Failed', reason: 'PodLost' };

describe('an Eval', () => {
  const slots = (list: any[]) => list.map(({ slot, number }) => `${slot}.${number}`);
  const [ready, pending] = [child(0, { phase: 'Ready' }), child(1, { phase: 'Pending' })];

  test.each<[string, any, object]>([
    ['starts up to its concurrency', {}, { start: ['0.1', '1.1'] }],
    ['counts what is under way', { children: [ready] }, { start: ['1.1'] }],
    [
      'goes on before a result is written',
      { children: [child(0, graded)] },
      { record: ['0.1'], start: ['1.1', '2.1'] },
    ],
    [
      'records nothing twice',
      { ledger: record(empty, child(0, graded)), children: [child(0, graded)] },
      { record: [], forget: ['0.1'] },
    ],
    ['retries a fault', { ledger: record(empty, child(0, lost)) }, { start: ['0.2', '1.1'] }],
    ['after a pause', { ledger: record(empty, child(0, lost)), seconds: 0 }, { start: ['1.1', '2.1'] }],
    ['but not a 0', { ledger: record(empty, child(0, { ...graded, reward: 0 })) }, { start: ['1.1', '2.1'] }],
    [
      'nor a cause that cannot pass',
      { ledger: record(empty, child(0, { ...lost, reason: 'InvalidTask' })) },
      { start: ['1.1', '2.1'] },
    ],
    [
      'nor past its retries',
      { ledger: record(empty, child(0, lost, { number: 4 })) },
      { start: ['1.1', '2.1'] },
    ],
    [
      'records a Rollout that was deleted under way',
      { children: [{ ...ready, isGone: true }] },
      { record: ['0.1'] },
    ],
    [
      'and starts one again that no agent saw',
      { children: [{ ...pending, isGone: true }] },
      { record: [], start: ['0.1', '1.1'] },
    ],
    [
      'when suspended withdraws only what waits',
      { spec: { suspend: true, concurrency: 4 }, children: [ready, pending] },
      { start: [], withdraw: ['1.1'], cancel: [] },
    ],
    [
      'when cancelled ends all',
      { spec: { cancel: true, concurrency: 4 }, children: [ready, pending] },
      { start: [], cancel: ['0.1', '1.1'] },
    ],
  ])('%s', (_name, { spec, ledger = empty, children = [], seconds = 100 }, want) => {
    const moves = decide({ evaluation: evaluation(spec), ledger, children }, T0 + seconds * 1000);
    expect(Object.fromEntries(Object.keys(want).map((key) => [key, slots(moves[key])]))).toEqual(want);
  });

  test('retries a failed judge on the same submission, even after losing a pod, and keeps the episode', () => {
    const usage = { ...NO_USAGE, steps: 7 };
    const unjudged = { phase: 'Failed', reason: 'JudgeUnavailable', artifacts: { submission: SUBMISSION } };
    let ledger = record(empty, { ...child(0, unjudged), usage });
    ledger = record(ledger, child(0, lost, { number: 2, ledger }));
    const third = child(0, graded, { number: 3, ledger });
    expect(third.rollout.spec).toMatchObject({ regrade: { uid: 'uid-0-1', submission: SUBMISSION } });
    expect(third.rollout.spec.agent).toBeUndefined();
    expect(record(ledger, third).rows('Pending')[0]).toMatchObject({
      reward: 1,
      tries: 3,
      usage,
      episode: { uid: 'uid-0-1' },
    });
  });

  test('gives each attempt a seed of its own, which another Eval shares', () => {
    const seeds = (each) =>
      [0, 1, 2, 3].map((slot) => (rolloutFor(each, empty, { slot, number: 1 }).spec as any).seed);
    expect(new Set([...seeds(evaluation()), ...seeds(evaluation({ seed: 1 }))]).size).toBe(8);
    expect(seeds(evaluation({}, 'other'))).toEqual(seeds(evaluation()));
  });

  test('with the longest name still has valid Rollouts', () => {
    const long = evaluation({}, `${'x'.repeat(47)}.${'y'.repeat(15)}`);
    const made: any = rolloutFor(long, empty, { slot: 99_999, number: 21 });
    expect(made.metadata.name).toMatch(/^[-a-z0-9]{1,63}$/);
    expect(tryOf(long, made)).toEqual({ slot: 99_999, number: 21 });
  });

  test.each<[object, object]>([
    [
      { tasks: ['b', 'b'], selector: { matchLabels: { name: 'a' } } },
      { plan: { tasks: [{ name: 'a' }, { name: 'b' }] } },
    ],
    [{ tasks: ['a', 'c'] }, { reason: 'TaskNotFound', message: 'There is no Task c.' }],
    [{ selector: { matchLabels: { name: 'c' } } }, { reason: 'TaskNotFound' }],
  ])('plans %j', (spec, plan) => {
    expect(planAttempts(evaluation(spec).spec, tasks)).toMatchObject(plan as any);
  });

  test('has at most 100,000 attempts', () => {
    const plan = (attempts: number) =>
      planAttempts({ ...evaluation({ tasks: ['a', 'b'] }).spec, attempts }, tasks);
    expect(plan(50_000)).toHaveProperty('plan');
    expect(plan(50_001)).toMatchObject({ message: expect.stringContaining('over the limit of 100000') });
  });

  test('that regrades keeps the rows that have no submission', () => {
    const source = record(
      record(empty, child(0, { ...graded, artifacts: { submission: SUBMISSION } })),
      child(1, { ...graded, reward: 0 }),
    );
    const rows = (planRegrade(source, tasks) as Ledger).rows('Pending');
    expect(rows.map(({ phase, reward }) => [phase, reward])).toEqual([
      ['Pending', undefined],
      ['Graded', 0],
      ['Cancelled', undefined],
      ['Cancelled', undefined],
    ]);
  });
});

test('through any faults and restarts, each try runs once, and each attempt ends in one row', async () => {
  const event = fc.record({
    kind: fc.constantFrom('grade', 'fail', 'restart', 'crash', 'expire'),
    pick: fc.nat(),
  });
  const property = fc.property(fc.array(event, { maxLength: 60 }), (events) => {
    const cluster = new Map<string, any>();
    const started: string[] = [];
    let [ledger, known] = [empty, new Map<string, any>()];
    const calm = Array.from({ length: 12 }, () => ({ kind: 'grade', pick: 0 }));
    for (const { kind, pick } of [...events, ...calm]) {
      const open = [...cluster.values()].filter(({ rollout }) => rollout.status.phase === 'Ready');
      expect(open.length).toBeLessThanOrEqual(2);
      const chosen = open[pick % open.length];
      if (chosen && (kind === 'grade' || kind === 'fail'))
        Object.assign(chosen.rollout.status, kind === 'grade' ? graded : lost);
      if (kind === 'restart') known = new Map(cluster);
      if (kind === 'expire') for (const name of cluster.keys()) if (!known.has(name)) cluster.delete(name);

      const moves = decide({ evaluation: evaluation(), ledger, children: [...known.values()] }, T0 + 1e6);
      for (const { rollout } of moves.forget) known.delete(rollout.metadata.name);
      for (const { slot, number } of moves.start) {
        const made = child(slot, { phase: 'Ready' }, { number, ledger });
        started.push(made.rollout.metadata.name);
        for (const map of [cluster, known]) map.set(made.rollout.metadata.name, made);
      }
      if (kind === 'crash') known = new Map(cluster);
      else for (const ended of moves.record) ledger = record(ledger, ended);
    }
    expect(new Set(started).size).toBe(started.length);
    expect(ledger.entries).toHaveLength(started.length);
    const {
      phase,
      graded: scores,
      failed,
      meanReward = 1,
    } = progressStatus(evaluation(), { ledger, running: 0 }, at(0));
    expect([phase, scores! + failed!, meanReward]).toEqual(['Completed', 4, 1]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('10,000 rows, committed one by one, keep the status small and cost little to store', () => {
  let [segments, written, most] = [[] as any[], 0, 0];
  for (let total = 1; total <= 10_000; total++) {
    const kept = segmentsToKeep(segments, 1);
    const rows = total - kept.reduce((sum, each) => sum + each.rows, 0);
    [segments, written, most] = [
      [...kept, { digest: SUBMISSION, rows }],
      written + rows,
      Math.max(most, kept.length + 1),
    ];
  }
  expect(most).toBeLessThan(15);
  expect(written).toBeLessThan(15 * 10_000);

  const plan = { ...empty.plan, attempts: 5_000 };
  const entries = Array.from({ length: 10_000 }, (_, slot) =>
    entryFor(evaluation(), empty, child(slot, graded), at(0)),
  );
  const status = progressStatus(evaluation(), { ledger: new Ledger(plan, entries), running: 0 }, at(0));
  expect(status).toMatchObject({ phase: 'Completed', graded: 10_000 });
  expect(JSON.stringify({ ...status, ledger: { segments } }).length).toBeLessThan(3_000);
});
