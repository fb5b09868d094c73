import { expect, test } from '@jest/globals';
import { selects, type Selector } from '../../../operator/api/selector.ts';

type Expression = NonNullable<Selector['matchExpressions']>[number];

test.each<[Expression, boolean]>([
  [{ key: 'app', operator: 'In', values: ['db', 'web'] }, true],
  [{ key: 'tier', operator: 'In', values: ['web'] }, false],
  [{ key: 'app', operator: 'NotIn', values: ['web'] }, false],
  [{ key: 'tier', operator: 'NotIn', values: ['web'] }, true],
  [{ key: 'app', operator: 'Exists' }, true],
  [{ key: 'constructor', operator: 'Exists' }, false],
  [{ key: 'app', operator: 'DoesNotExist' }, false],
  [{ key: 'tier', operator: 'DoesNotExist' }, true],
])('%j is %s of app=web', (expression, want) => {
  expect(selects({ matchLabels: { app: 'web' }, matchExpressions: [expression] }, { app: 'web' })).toBe(want);
});
