import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { fits } from '../../../operator/hud/frames.ts';
import { hudGradeOf } from '../../../operator/hud/grades.ts';
import { gradeSchema } from '../../support/hud.ts';
import { rollout } from '../../support/objects.ts';

const gradeWith = (reward: number, subscores: object[], choice = {}) =>
  hudGradeOf(rollout('Graded', {}, { reward, subscores }), { task: 'counter', args: {}, ...choice });

const tests = [
  { name: 'counts', value: 1 },
  { name: 'resets', value: 0, message: 'Failed' },
];
const translated = [
  { name: 'counts', value: 1, weight: 0.5 },
  { name: 'resets', value: 0, weight: 0.5, info: { message: 'Failed' } },
];

test('subscores that add up are given as they are, and others under the reward', () => {
  expect(gradeWith(0.5, tests).subscores).toEqual(translated);
  expect(gradeWith(0, tests).subscores).toEqual([
    { name: 'reward', value: 0, weight: 1, children: translated },
  ]);
});

test('baseline_fail turns the score over, and says so', () => {
  expect(gradeWith(0, tests, { validateMode: 'baseline_fail' })).toMatchObject({
    score: 1,
    info: { validate_mode: 'baseline_fail', passed: false },
  });
});

test('any grade keeps its score, fits a frame, and is one that the client accepts', async () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const text = fc.constantFrom('', 'short', 'é'.repeat(253), '\0'.repeat(253));
  const leaf = fc.record(
    { name: text, value: share, weight: share, message: text },
    { requiredKeys: ['name', 'value'] },
  );
  const property = fc.asyncProperty(
    share,
    leaf,
    fc.nat(100),
    fc.nat(50),
    async (reward, one, width, parts) => {
      const subscores = Array(width).fill({ ...one, subscores: Array(parts).fill(one) });
      const grade = gradeWith(reward, subscores);
      expect(fits(grade)).toBe(true);
      expect(gradeSchema.parse(grade).score).toBe(reward);
      expect(width === 0 || grade.subscores || grade.info.truncated).toBeTruthy();
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
