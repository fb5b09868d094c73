import { expect, test } from '@jest/globals';
import type { Game } from '../../../graders/browser/game.ts';
import type { Goal } from '../../../graders/browser/goal.ts';
import { Session } from '../../../graders/browser/session.ts';
import { stateIn } from '../../../graders/browser/submission.ts';
import { verdictOf } from '../../../graders/browser/verdict.ts';

const reach = (target: number): Goal => ({ template: '2048-reach-tile', target, board_size: 4 });
const nearWin = (target: number): Goal => ({ template: '2048-near-win', target });
const score = (target_score: number): Goal => ({ template: '2048-score', target_score });
const complete = (expected_count: number): Goal => ({ template: 'todo-complete', expected_count });
const rate = (target_rate: number): Goal => ({ template: 'todo-completion-rate', target_rate });
const create: Goal = { template: 'todo-create', title: 'Buy milk' };

const move = (direction: string) => ({ type: 'move', direction });
const add = (title: string) => ({ type: 'add', title, description: '' });
const tick = (...ids: number[]) => ids.map((id) => ({ type: 'mark', id, completed: true }));
const remove = (...ids: number[]) => ids.map((id) => ({ type: 'delete', id }));

const graded = (reward: number) => ({ reward: expect.closeTo(reward, 10), passed: reward === 1 });

test.each<[string, Goal, number, number, number]>([
  ['no merge earns nothing', reach(256), 4, 0, 0],
  ['a smaller tile earns the ratio of logarithms, and no pass', reach(256), 128, 900, 7 / 8],
  ['the target tile', reach(512), 512, 4000, 1],
  ['a larger tile', reach(256), 1024, 9000, 1],
  ['a near win has no partial credit', nearWin(2048), 1024, 9000, 0],
  ['a share of the score', score(5000), 128, 1000, 0.2],
  ['the target score', score(5000), 512, 5000, 1],
  ['a higher score', score(5000), 512, 6000, 1],
])('2048: %s', (_name, goal, tile, points, reward) => {
  const game: Game = {
    app: '2048',
    board: [tile, 2, 0, 0],
    score: points,
    moves: 1,
    target: { of: 'tile', value: 2 },
  };
  expect(verdictOf(goal, game)).toMatchObject(graded(reward));
});

test.each<[string, Goal, unknown[], number]>([
  ['left wins a near win', nearWin(2048), [move('left')], 1],
  ['right wins a near win', nearWin(1024), [move('right')], 1],
  ['the smallest near win still takes a move', nearWin(32), [], 0],
  ['the smallest tile still takes a move', reach(8), [], 0],
  ['a new game sets no win', nearWin(64), [{ type: 'newGame' }], 0],
  ['a new game keeps no win', nearWin(2048), [move('left'), { type: 'newGame' }], 0],
  ['a share of the count', complete(3), tick(0, 1), 2 / 3],
  ['the count', complete(3), tick(0, 2, 4), 1],
  ['more than the count', complete(3), [{ type: 'completeAll' }], 1],
  ['one item counts once', complete(3), tick(0, 0, 0), 1 / 3],
  ['a reopened item does not count', complete(1), [...tick(0), { type: 'mark', id: 0, completed: false }], 0],
  ['a deleted item does not count', complete(1), [...tick(0), { type: 'deleteCompleted' }], 0],
  ['added items do not count', complete(1), [add('Water the plants'), ...tick(5)], 0],
  ['two of five fall short of a half', rate(0.5), tick(0, 1), 0.8],
  ['three of five reach a half', rate(0.5), tick(0, 1, 2), 1],
  ['three of five are exactly 0.6', rate(0.6), tick(0, 1, 2), 1],
  ['four of five are exactly 0.8', rate(0.8), tick(0, 1, 2, 3), 1],
  ['deleting open items does not raise the rate', rate(0.8), [...tick(0), ...remove(1, 2, 3, 4)], 0.25],
  [
    'added items do not raise the rate',
    rate(0.8),
    [...remove(0, 1, 2, 3, 4), add('a'), { type: 'completeAll' }],
    0,
  ],
  ['added items do not lower the rate', rate(0.8), [add('a'), add('b'), ...tick(0, 1, 2, 3)], 1],
  ['the exact title, among others', create, [add('a'), add('Buy milk'), add('b')], 1],
  ['a title in another case', create, [add('buy milk')], 0],
  ['a title with another space', create, [add('Buy milk ')], 0],
  ['a title that was deleted', create, [add('Buy milk'), ...remove(0)], 0],
])('played: %s', (_name, goal, actions, reward) => {
  const session = new Session(goal, 1);
  for (const action of actions) session.act(action);
  expect(verdictOf(goal, stateIn(session.end().submission))).toMatchObject(graded(reward));
});

test.each(['', '{"version":2,"state":{"app":"todo","items":[],"nextId":0}}'])(
  'the state file %j is a fault, not a score',
  (text) => {
    const submission = new Map([['state.json', Buffer.from(text)]]);
    expect(() => stateIn(submission)).toThrow(expect.objectContaining({ reason: 'GraderError' }));
  },
);
