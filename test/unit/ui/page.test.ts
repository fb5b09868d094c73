// The dashboard's decisions, which need no browser.
import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { NO_USAGE } from '../../../operator/api/agent.ts';
import { chosenTasks, lineOf, moved, spotAt, spreadOf } from '../../../operator/ui/evals/cells.ts';
import { duration, score, signed } from '../../../operator/ui/format.ts';
import { argumentsOf, entriesOf } from '../../../operator/ui/rollouts/steps.ts';
import { subjectOfRow } from '../../../operator/ui/rollouts/subject.ts';
import { hashOf, matchRoute, parseRoute } from '../../../operator/ui/route.ts';

const SEEDED = { seed: 1 };

describe('an address', () => {
  test('keeps any parameter', async () => {
    const keeps = fc.property(fc.string({ minLength: 1, unit: 'grapheme' }), (q) => {
      const route = { namespace: 'lab', path: ['evals', 'a.b-c'], query: { q } };
      expect(parseRoute(hashOf(route))).toEqual(route);
    });
    await fc.assert(keeps, SEEDED);
  });

  test('cannot lead a request out of its path', async () => {
    const pieces = fc.array(fc.constantFrom('/', '.', '..', '%2e', '%2f', '\\', '#', '?', 'a', '\n'));
    const staysInside = fc.property(pieces, (parts) => {
      const { namespace, path } = parseRoute(`#/${parts.join('')}`);
      const asked = ['/v1', namespace, ...path].join('/');
      expect(new URL(asked, 'http://gateway').pathname).toBe(asked);
    });
    await fc.assert(staysInside, SEEDED);
  });

  test.each([
    ['evals/a/versus/b', ['a', 'b']],
    ['evals/a/versus', undefined],
    ['evals/a/tasks/b', undefined],
  ])('%s gives the names %j', (path, names) => {
    expect(matchRoute('evals/*/versus/*', path.split('/'))).toEqual(names);
  });
});

test.each([
  [score(0.999), '0.99'],
  [score(0.001), '0.01'],
  [score(1), '1.00'],
  [score(undefined), '–'],
  [signed(-0.25), '−0.250'],
  [signed(-0.0001), '0.000'],
  [duration(999.7), '1.0 s'],
  [duration(59_600), '1 min'],
  [duration(3_720_000), '1 h 2 min'],
  [duration(NaN), '–'],
])('a figure reads as %s', (shown, wanted) => expect(shown).toBe(wanted));

describe('the grid', () => {
  const grid = {
    tasks: [
      { name: 'faulty', cells: [{ fault: 'PodLost' }, 'Pending' as const] },
      { name: 'easy', meanReward: 0.995, cells: [1, 0.99] },
      { name: 'hard', meanReward: 0.005, cells: [0, 0.01] },
    ],
  };

  test.each([
    [{ order: 'worst' }, 'hard easy faulty'],
    [{ order: 'best' }, 'easy hard faulty'],
    [{ order: 'constructor' }, 'faulty easy hard'],
    [{ fault: 'PodLost' }, 'faulty'],
    [{ q: 'ar' }, 'hard'],
  ])('with %j shows %s', (query, names) => {
    expect(chosenTasks(grid, query).map(({ name }) => name)).toEqual(names.split(' '));
  });

  test('counts no fault as 0, and no near miss as 1', () => {
    expect(spreadOf(grid)).toEqual([1, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1]);
  });

  test('has a place for every attempt, and no key leads outside', async () => {
    const size = fc.integer({ min: 1, max: 40 });
    const shapes = fc.record({ tasks: size, attempts: size, columns: size });
    const keys = fc.constantFrom(
      'ArrowUp',
      'ArrowDown',
      'ArrowLeft',
      'ArrowRight',
      'PageUp',
      'PageDown',
      'End',
    );
    const holds = fc.property(shapes, fc.nat(), fc.nat(), keys, (shape, task, attempt, key) => {
      const spot = { task: task % shape.tasks, attempt: attempt % shape.attempts };
      expect(spotAt(shape, lineOf(shape, spot), spot.attempt % shape.columns)).toEqual(spot);
      const next = moved(shape, spot, key)!;
      expect(Math.min(next.task, next.attempt)).toBeGreaterThanOrEqual(0);
      expect([next.task < shape.tasks, next.attempt < shape.attempts]).toEqual([true, true]);
    });
    await fc.assert(holds, SEEDED);
  });
});

describe('a trace', () => {
  test('has each result with its call, though ids repeat', () => {
    const reply = (...ids) => ({ type: 'reply', calls: ids.map((id) => ({ id })) });
    const result = (id, ms) => ({ type: 'result', id, ms });
    const events = [reply('a', 'a'), result('a', 1), { type: 'retry' }, result('a', 2), reply('a')];
    const steps = entriesOf(events as any).filter((entry) => entry.type === 'reply');
    expect(steps.map(({ number, calls }) => [number, calls.map((call) => call.result?.ms)])).toEqual([
      [1, [1, 2]],
      [2, [undefined]],
    ]);
  });

  test.each([
    ['{"command":"a\\nb","keys":[1]}', { command: 'a\nb', keys: '[1]' }],
    ['{"command":', { input: '{"command":' }],
    ['null', { input: 'null' }],
  ])('shows the input %s', (input, shown) => expect(Object.fromEntries(argumentsOf(input))).toEqual(shown));
});

describe("an attempt's page", () => {
  const row = { task: 'dff', attempt: 1, tries: 1, usage: NO_USAGE, rollout: { name: 'one', uid: 'new' } };
  const rollout: any = { name: 'one', uid: 'new', task: 'dff', phase: 'Ready', open: true, prompt: 'Do it.' };

  test('follows the Rollout until its row is written', () => {
    expect(subjectOfRow({ ...row, phase: 'Pending' }, rollout)).toMatchObject({ phase: 'Ready', open: true });
    expect(subjectOfRow({ ...row, phase: 'Failed' }, rollout)).toMatchObject({
      phase: 'Failed',
      open: false,
    });
  });

  test('ignores another Rollout of the same name', () => {
    expect(subjectOfRow({ ...row, phase: 'Graded' }, { ...rollout, uid: 'other' }).prompt).toBeUndefined();
  });

  test('finds the trace and the files of a regrade with the earlier Rollout', () => {
    const episode = { name: 'first', uid: 'old' };
    const submission = { ...episode, submission: 'sha256:1' };
    expect(subjectOfRow({ ...row, phase: 'Graded', stop: 'Done', episode, submission })).toMatchObject({
      uid: 'new',
      traceOwner: 'old',
      submission: { uid: 'old', digest: 'sha256:1' },
    });
  });
});
