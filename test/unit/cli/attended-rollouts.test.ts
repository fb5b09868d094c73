import { afterEach, expect, jest, test } from '@jest/globals';
import { AttendedRollouts } from '../../../operator/cli/attended-rollouts.ts';

const pending = (name: string, reason?: string): any => ({
  metadata: { name },
  spec: { task: 't' },
  status: { phase: 'Pending', reason, message: 'Why.' },
});
const rollouts = new AttendedRollouts({} as any, 'default');

afterEach(() => void jest.restoreAllMocks());

test('an unusual wait is reported once for a Task', async () => {
  const printed = jest.spyOn(console, 'error').mockImplementation(() => {});
  jest.spyOn(rollouts, 'until').mockImplementation(async (rollout, _test, onProgress) => {
    for (const reason of [undefined, 'PodStarting', 'ImagePullFailed'])
      onProgress?.(pending(rollout.metadata.name, reason));
    return rollout;
  });
  for (const name of ['a', 'b']) await rollouts.finished(pending(name));
  expect(printed.mock.calls).toEqual([['t is waiting (ImagePullFailed): Why.']]);
});

test('only the Rollouts that are under way are cancelled', async () => {
  const [done, stuck] = [pending('done'), pending('stuck')];
  jest
    .spyOn(rollouts, 'until')
    .mockResolvedValueOnce(done)
    .mockReturnValueOnce(new Promise(() => {}));
  const end = jest.spyOn(rollouts, 'end').mockResolvedValue(stuck);
  await rollouts.finished(done);
  void rollouts.finished(stuck);
  await rollouts.cancelAwaited();
  expect(end.mock.calls).toEqual([[stuck, 'cancel']]);
});
