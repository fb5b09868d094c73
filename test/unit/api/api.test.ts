import { expect, test } from '@jest/globals';
import { renderPrompt, resolveArgs } from '../../../operator/api/args.ts';
import { rolloutOfLogin, loginOf } from '../../../operator/api/gateway.ts';
import { rolloutStatusSchema } from '../../../operator/api/rollout-status.ts';
import { signer, verifier } from '../../../operator/api/signing.ts';
import { finishedStatus } from '../../../operator/api/status.ts';
import { harmless } from '../../../operator/cli/output.ts';
import { keysFor } from '../../../operator/services/keys.ts';
import { at } from '../../support/objects.ts';

const defaults = { size: 4, title: 'Milk', hard: false };

test.each<[object, object]>([
  [{}, { args: defaults }],
  [{ size: '5', hard: 'true', title: 7 }, { args: { size: 5, title: '7', hard: true } }],
  [{ size: '' }, { problem: 'Argument "size" must be a number, not "".' }],
  [{ size: 'Infinity' }, { problem: expect.stringContaining('must be a number') }],
  [{ title: ['a'] }, { problem: expect.stringContaining('must be a string') }],
  [
    { constructor: 1 },
    { problem: 'The Task has no argument "constructor". Its arguments: size, title, hard.' },
  ],
])('overriding with %j', (overrides, result) => {
  expect(resolveArgs(defaults, overrides as any)).toEqual(result);
});

test('an argument stays text in a prompt', () => {
  const prompt = renderPrompt('${args.title} ${args.other} {{2{a}}}', { title: '$& ${args.size}', size: 4 });
  expect(prompt).toBe('$& ${args.size} ${args.other} {{2{a}}}');
});

test('an ssh user name leads back to a Rollout with dots in its name', () => {
  const name = { namespace: 'lab', name: 'gpt-4.1.try' };
  expect(rolloutOfLogin(loginOf(name))).toEqual(name);
});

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

test("an agent's text cannot drive a terminal", () => {
  expect(harmless('a\x1b]0;title\x07\r\u009b\n\té')).toBe('a\uFFFD]0;title\uFFFD\uFFFD\uFFFD\n\té');
});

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
