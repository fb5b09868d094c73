import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { blame, read } from '../../../graders/script/verdict.ts';

const run = (changes = {}): any => ({
  ending: { exitCode: 0 },
  output: '',
  verdict: '',
  calledArena: false,
  ...changes,
});

test.each<[string, object, object]>([
  ['a number', { verdict: '1\r\n' }, { reward: 1, passed: true }],
  ['partial credit, which is no pass', { verdict: '0.5' }, { reward: 0.5, passed: false }],
  ['a pass that the script declares', { verdict: '{"reward": 0.9, "passed": true}' }, { passed: true }],
  ['a verdict after a failing exit', { verdict: '0.25', ending: { exitCode: 1 } }, { reward: 0.25 }],
  ['nothing that was written before a timeout', { verdict: '1', ending: 'timedOut' }, { reward: 0 }],
])('takes %s', (_name, changes, verdict) => {
  expect(read(run(changes))).toMatchObject({ verdict });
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
  expect(read(run({ verdict }))).toEqual({ problem: expect.stringContaining(words) });
});

test('whatever is written, a reward is from 0 to 1', async () => {
  const reward = fc.oneof(fc.double(), fc.jsonValue());
  const text = fc.oneof(
    fc.string(),
    fc.json(),
    reward.map((value) => JSON.stringify({ reward: value })),
  );
  const property = fc.property(text, (verdict) => {
    const reading = read(run({ verdict }));
    expect('problem' in reading || (reading.verdict.reward >= 0 && reading.verdict.reward <= 1)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

const CALLED = { calledArena: true };
test.each<[string, object, object, object, 0 | 'fault']>([
  ['the submission, if the untouched workspace gets a verdict', {}, { verdict: '1' }, {}, 0],
  ['the script, if it does not', CALLED, {}, {}, 'fault'],
  ['the submission, if it broke the arena', CALLED, { ending: 'arenaBroken' }, {}, 0],
  ['the platform, if the arena broke with nothing in it', {}, { ending: 'arenaBroken' }, {}, 'fault'],
  ['the submission, if it could change the image', CALLED, {}, { arena: true }, 0],
  ['the script, if the submission never ran', {}, {}, { arena: true }, 'fault'],
  ['the agent, who could have emptied a service', {}, {}, { services: true }, 0],
  ['the script, if it cannot even start', { ending: { exitCode: 127 } }, {}, { services: true }, 'fault'],
])('a missing verdict is blamed on %s', (_name, first, control, lasting, want) => {
  const outcome = () => {
    try {
      return blame('crashed', run(first), run(control), { arena: false, services: false, ...lasting }).reward;
    } catch {
      return 'fault';
    }
  };
  expect(outcome()).toBe(want);
});
