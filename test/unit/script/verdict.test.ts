import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { NoVerdict } from '../../../graders/grader.ts';
import { verdictOf } from '../../../graders/script/verdict.ts';

const run = (changes = {}): any => ({
  ending: { exitCode: 0 },
  output: '',
  verdict: '',
  ...changes,
});

test.each<[string, object, object]>([
  ['a number', { verdict: '1\r\n' }, { reward: 1, passed: true }],
  ['a sum of weights just over 1', { verdict: '1.0000000000000002' }, { reward: 1, passed: true }],
  ['and one just under', { verdict: '0.9999999999999999' }, { reward: 1, passed: true }],
  ['partial credit, which is no pass', { verdict: '0.5' }, { reward: 0.5, passed: false }],
  ['a pass that the script declares', { verdict: '{"reward": 0.9, "passed": true}' }, { passed: true }],
  ['a verdict after a failing exit', { verdict: '0.25', ending: { exitCode: 1 } }, { reward: 0.25 }],
  ['nothing that was written before a timeout', { verdict: '1', ending: 'timedOut' }, { reward: 0 }],
])('takes %s', (_name, changes, verdict) => {
  expect(verdictOf(run(changes))).toMatchObject(verdict);
});

test.each([
  ['', 'wrote no verdict'],
  ['PASS', 'not JSON'],
  ['NaN', 'not JSON'],
  ['100', 'reward'],
  ['true', 'expected object'],
  ['{"score": 1}', 'score'],
  ['{"reward": 1, "subscores": [{"name": "a", "value": 2}]}', 'subscores[0].value'],
])('refuses %j', (verdict, words) => {
  expect(() => verdictOf(run({ verdict }))).toThrow(words);
});

test('whatever is written, a reward is from 0 to 1', async () => {
  const reward = fc.oneof(fc.double(), fc.jsonValue());
  const text = fc.oneof(
    fc.string(),
    fc.json(),
    reward.map((value) => JSON.stringify({ reward: value })),
  );
  const property = fc.property(text, (verdict) => {
    const outcome = () => {
      try {
        const { reward } = verdictOf(run({ verdict }));
        return reward >= 0 && reward <= 1;
      } catch (error) {
        return error instanceof NoVerdict;
      }
    };
    expect(outcome()).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
