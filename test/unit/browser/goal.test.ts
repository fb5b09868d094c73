import { expect, test } from '@jest/globals';
import { goalOf } from '../../../graders/browser/goal.ts';
import type { Args } from '../../../operator/api/args.ts';

const fault = (reason: string, text: string) =>
  expect.objectContaining({ reason, message: expect.stringContaining(text) });

test.each<[string, Args]>([
  ['2048-reach-tile', { target: 512, board_size: 4 }],
  ['2048-near-win', { target: 2048 }],
  ['2048-score', { target_score: 5000 }],
  ['todo-complete', { expected_count: 3 }],
  ['todo-completion-rate', { target_rate: 0.5 }],
])('%s defaults to %j', (template, args) => {
  expect(goalOf({ template }, {})).toEqual({ template, ...args });
});

test.each<[string, Args, string]>([
  ['2048-reach-tile', { target: 4 }, '"target" must be a power of two from 8 to 65536; it is 4.'],
  ['2048-reach-tile', { target: 100 }, '"target" must be a power of two'],
  ['2048-reach-tile', { board_size: 7 }, '"board_size" must be a whole number from 3 to 6'],
  ['2048-reach-tile', { board_size: 3, target: 2048 }, '"target" must be at most 1024 when board_size is 3'],
  ['2048-near-win', { target: 16 }, '"target" must be a power of two from 32'],
  ['2048-score', { target_score: 0 }, '"target_score" must be a whole number from 1 to'],
  ['2048-score', { target: 64 }, 'no argument "target". Its arguments: target_score.'],
  ['todo-complete', { expected_count: 0 }, '"expected_count" must be a whole number from 1 to 5'],
  ['todo-complete', { expected_count: 6 }, 'from 1 to 5; it is 6.'],
  ['todo-complete', { expected_count: 1.5 }, 'a whole number'],
  ['todo-completion-rate', { target_rate: 0 }, '"target_rate" must be a number above 0 and at most 1'],
  ['todo-completion-rate', { target_rate: 1.1 }, 'above 0 and at most 1; it is 1.1.'],
  ['todo-create', {}, '"title" must be one line of at most 200 characters, not blank; it is missing.'],
  ['todo-create', { title: '  ' }, 'not blank'],
  ['todo-create', { title: 'two\nlines' }, 'one line'],
  ['todo-create', { title: 'x'.repeat(201) }, 'at most 200'],
])('%s refuses bad arguments (%#)', (template, args, text) => {
  expect(() => goalOf({ template }, args)).toThrow(fault('InvalidArguments', text));
});

test.each<[unknown, string]>([
  [undefined, 'grader.options'],
  [{ template: 'chess' }, 'todo-completion-rate'],
  [{ template: 'toString' }, 'grader.options.template'],
  [{ template: '2048-score', target_score: 8 }, 'target_score'],
])("the options %j are the Task's fault", (options, text) => {
  expect(() => goalOf(options, {})).toThrow(fault('InvalidTask', text));
});
