import { expect, test } from '@jest/globals';
import { renderPrompt, resolveArgs } from '../../../operator/api/args.ts';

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
