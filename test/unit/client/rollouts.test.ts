import { expect, jest, test } from '@jest/globals';
import { Rollouts } from '../../../operator/client/rollouts.ts';
import { rollout } from '../../support/objects.ts';

test('an answer that is too long keeps its end', async () => {
  const rollouts = new Rollouts({} as any, 'lab');
  const change = jest.spyOn(rollouts, 'change').mockResolvedValue(rollout('Graded'));
  const kept = `${'x'.repeat(32_765)}end`;
  await rollouts.end(rollout('Ready'), 'submit', `start${kept}`);
  expect(change.mock.calls[0]![1]).toEqual({ submit: true, answer: kept });
});
