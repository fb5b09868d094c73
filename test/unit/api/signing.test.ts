import { expect, test } from '@jest/globals';
import { signer, verifier } from '../../../operator/api/signing.ts';
import { keysFor } from '../../../operator/services/keys.ts';

test('a signed message is good for its own audience, key and time only', () => {
  const [keys, others] = [keysFor(1), keysFor(1)];
  const [sign, verify] = [signer(keys['signing-key']), verifier(keys['signing-key.pub'])];
  const token = sign('pod-a', { kind: 'submit' });
  const unsigned = `${Buffer.from('{"alg":"none"}').toString('base64url')}.${token.split('.')[1]}.`;

  expect(verify('pod-a', token)).toMatchObject({ kind: 'submit' });
  expect(verify('pod-b', token)).toBeUndefined();
  expect(verifier(others['signing-key.pub'])('pod-a', token)).toBeUndefined();
  expect(verify('pod-a', sign('pod-a', {}, -1))).toBeUndefined();
  expect(verify('pod-a', unsigned)).toBeUndefined();
});

test('neighbouring generations of keys accept each other, and a replacement trusts nothing from before', () => {
  const first = keysFor(1);
  const second = keysFor(2, first);
  const accepts = (checker, maker) =>
    verifier(checker['signing-key.pub'])('a', signer(maker['signing-key'])('a', {})) !== undefined;
  expect([accepts(first, second), accepts(second, first), accepts(keysFor(3, second), first)]).toEqual([
    true,
    true,
    false,
  ]);
  // Even after a rollback to an earlier generation.
  const replaced = keysFor(1, second, 'leak');
  expect([accepts(replaced, second), accepts(replaced, keysFor(3, second))]).toEqual([false, false]);
  expect(replaced['token-key']).not.toBe(second['token-key']);
  expect([keysFor(1, replaced, 'leak'), keysFor(1, replaced)]).toEqual([replaced, replaced]);
  expect([keysFor(2, second), keysFor(1, second)]).toEqual([second, second]);
});
