import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { WorkQueue } from '../../../operator/kube/queue.ts';

beforeEach(() => void jest.useFakeTimers({ now: 0, doNotFake: ['queueMicrotask'] }));
afterEach(() => void jest.useRealTimers());

/** A queue whose every job takes 10 ms, and the list of when each began. */
function queueOf(result: (key: string) => any = () => 'done', concurrency = 2) {
  const began: string[] = [];
  const reconcile = async (key: string) => {
    began.push(`${key}@${Date.now()}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
    return result(key);
  };
  const queue = new WorkQueue({ concurrency, reconcile, onError: () => {} });
  queue.start();
  return { queue, began };
}

test('keys are deduplicated, and wait their turn', async () => {
  const { queue, began } = queueOf();
  for (const key of ['a', 'b', 'c', 'a', 'c']) queue.add(key);
  await jest.advanceTimersByTimeAsync(100);
  expect(began).toEqual(['a@0', 'b@0', 'c@10']);
});

test('a key that changes while it is worked on gets one more look, afterwards', async () => {
  const { queue, began } = queueOf();
  queue.add('a');
  await jest.advanceTimersByTimeAsync(5);
  queue.add('a');
  queue.add('a');
  await jest.advanceTimersByTimeAsync(100);
  expect(began).toEqual(['a@0', 'a@10']);
});

test('the earliest delay wins', async () => {
  const { queue, began } = queueOf();
  for (const delay of [50, 20, 80]) queue.add('a', delay);
  await jest.advanceTimersByTimeAsync(100);
  expect(began).toEqual(['a@20']);
});

test('a delay of a year does not fire at once', async () => {
  const { queue, began } = queueOf();
  queue.add('a', 365 * 24 * 3600 * 1000);
  await jest.advanceTimersByTimeAsync(3600 * 1000);
  expect(began).toEqual([]);
});

test('failures back off', async () => {
  const { queue, began } = queueOf(() => Promise.reject(new Error('No.')));
  queue.add('a');
  await jest.advanceTimersByTimeAsync(200);
  expect(began).toEqual(['a@0', 'a@30', 'a@80', 'a@170']);
});
