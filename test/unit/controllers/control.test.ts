// A Rollout whose check script gave no verdict.
import { expect, test } from '@jest/globals';
import { controlFor } from '../../../operator/controllers/rollout/control.ts';
import { decide } from '../../../operator/controllers/rollout/decide.ts';
import { rollout, T0 } from '../../support/objects.ts';

const inDoubt = (status = {}) =>
  rollout('Grading', { submit: true }, { reason: 'NoVerdict', message: 'It crashed.', ...status });

test.each<[string, any, object]>([
  ['starts a control, though its own pod is gone', undefined, { kind: 'startControl' }],
  ['waits for it', rollout('Pending'), { kind: 'wait', untilMs: T0 + 250 }],
  [
    'scores 0 if doing nothing gets a verdict, even a good one',
    rollout('Graded', {}, { reward: 1 }),
    { outcome: { reason: 'NoVerdict', reward: 0, message: 'It crashed.' } },
  ],
  [
    'fails if it gets none',
    rollout('Failed', {}, { reason: 'GraderError' }),
    { outcome: { phase: 'Failed', reason: 'GraderError' } },
  ],
  [
    "shares the control's other faults",
    rollout('Failed', {}, { reason: 'PodLost' }),
    { outcome: { phase: 'Failed', reason: 'PodLost' } },
  ],
  ['has no score if the control is cancelled', rollout('Cancelled'), { outcome: { phase: 'Failed' } }],
])('%s', (_name, control, want) => {
  expect(decide({ rollout: inDoubt(), control }, T0)).toMatchObject(want);
});

test('only the same episode shares a control', () => {
  expect(controlFor(inDoubt({ podName: 'other' }))).toEqual(controlFor(inDoubt()));
  expect(controlFor(inDoubt({ seed: 1 })).name).not.toEqual(controlFor(inDoubt()).name);
});
