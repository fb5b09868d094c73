import { expect, test } from '@jest/globals';
import { loginOf, rolloutOfLogin } from '../../../operator/api/gateway.ts';

test('an ssh user name leads back to a Rollout with dots in its name', () => {
  const name = { namespace: 'lab', name: 'gpt-4.1.try' };
  expect(rolloutOfLogin(loginOf(name))).toEqual(name);
});
