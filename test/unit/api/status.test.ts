import { expect, test } from '@jest/globals';
import { rolloutStatusSchema } from '../../../operator/api/rollout-status.ts';
import { finishedStatus } from '../../../operator/api/status.ts';
import { at } from '../../support/objects.ts';

test('any verdict fits the status, since a refused write would be a retry', () => {
  const long = '😀'.repeat(5000);
  const subscores = Array.from({ length: 500 }, () => ({ name: long, value: 1, message: long }));
  const outcome = {
    phase: 'Graded',
    reason: 'Submitted',
    reward: 1,
    passed: true,
    message: long,
    subscores,
  } as const;
  const status = finishedStatus(outcome, { createdAt: at(0) }, at(1));
  expect(rolloutStatusSchema.safeParse(status).error).toBeUndefined();
  expect(status.message!.isWellFormed()).toBe(true);
});
