import { expect, test } from '@jest/globals';
import { ownerOf } from '../../../operator/gateway/api/peers.ts';
import { hasLostAPod, readyPodsIn } from '../../../operator/kube/endpoints.ts';

/** A pod in capitals is not ready. */
const slice = (pods: string): any => ({
  endpoints: pods.split('').map((name) => ({
    addresses: [name],
    targetRef: { name: name.toLowerCase() },
    conditions: { ready: name === name.toLowerCase() },
  })),
});

test.each([
  ['ab', 'aB', true],
  ['ab', 'ac', true],
  ['a', '', true],
  ['A', 'a', true],
  ['a', 'aB', false],
  ['aB', 'ab', false],
])('from gateways %j to %j, an agent may have been cut off: %s', (before, after, isLost) => {
  expect(hasLostAPod(slice(after), slice(before))).toBe(isLost);
});

test('gateways agree on an owner, and one that goes takes only its own Rollouts along', () => {
  const owners = (pods: string) =>
    Array.from({ length: 60 }, (_, index) => ownerOf(`lab/${index}`, readyPodsIn(slice(pods)))!.name);
  const before = owners('abc');
  expect([owners('cab'), new Set(before).size]).toEqual([before, 3]);
  expect(owners('abC').filter((_, index) => before[index] !== 'c')).toEqual(
    before.filter((name) => name !== 'c'),
  );
});
