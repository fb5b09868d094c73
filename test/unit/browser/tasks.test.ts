import { expect, test } from '@jest/globals';
import { goalOf } from '../../../graders/browser/goal.ts';
import { Session } from '../../../graders/browser/session.ts';
import { verdictOf } from '../../../graders/browser/verdict.ts';
import { renderPrompt } from '../../../operator/api/args.ts';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';

const folders = readTaskFolders('tasks');

test.each([
  ['2048-reach-256', { template: '2048-reach-tile', target: 256, board_size: 4 }],
  ['2048-reach-512', { template: '2048-reach-tile', target: 512, board_size: 4 }],
  ['2048-near-win', { template: '2048-near-win', target: 2048 }],
  ['2048-near-win-1024', { template: '2048-near-win', target: 1024 }],
  ['2048-score-5000', { template: '2048-score', target_score: 5000 }],
  ['todo-complete-3', { template: 'todo-complete', expected_count: 3 }],
  ['todo-create-groceries', { template: 'todo-create', title: 'Buy groceries' }],
  ['todo-create-meeting', { template: 'todo-create', title: 'Schedule team meeting' }],
  ['todo-rate-50', { template: 'todo-completion-rate', target_rate: 0.5 }],
  ['todo-rate-80', { template: 'todo-completion-rate', target_rate: 0.8 }],
])('%s states its goal, and gives 0 for doing nothing', (slug, want) => {
  const { grader, args = {}, prompt } = folders.find(({ name }) => name === slug)!.settings;
  const goal = goalOf(grader!.options, args);
  expect(goal).toEqual(want);

  const rendered = renderPrompt(prompt!, args);
  for (const text of [...Object.values(args), 'http://localhost:3000/'])
    expect(rendered).toContain(String(text));
  expect(rendered).not.toContain('${');
  expect(verdictOf(goal, new Session(goal, 1).state)).toMatchObject({ reward: 0, passed: false });
});
