import { expect, test } from '@jest/globals';
import { chordOf, chordsThatType, keyList } from '../../../operator/tools/keys.ts';

test.each([
  ['+', ['+']],
  ['Control++', ['Control', '+']],
  ['Control+A', ['Control', 'a']],
  ['Control+Shift+t', ['Control', 'Shift', 'T']],
  ['Shift+Tab', ['Shift', 'Tab']],
])('%s is a chord', (name, keys) => {
  expect([keyList.safeParse([name]).success, chordOf(name)]).toEqual([true, keys]);
});

test.each(['', 'Control+', 'a+b', 'constructor', 'é'])('%j is not a chord', (name) => {
  expect(keyList.safeParse([name]).success).toBe(false);
});

test('text is typed key by key, and by number beyond ASCII', () => {
  const typed = chordsThatType('<\r\n\0é').map((chord) => chord.join('+'));
  expect(typed).toEqual(['<', 'Enter', 'Control+Shift+U', 'e', '9', 'Space']);
});
