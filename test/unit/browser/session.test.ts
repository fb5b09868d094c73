import { expect, test } from '@jest/globals';
import type { Goal } from '../../../graders/browser/goal.ts';
import {
  MAX_DESCRIPTION_LENGTH,
  MAX_EVENT_BYTES,
  MAX_ITEMS,
  MAX_TITLE_LENGTH,
} from '../../../graders/browser/limits.ts';
import { Session } from '../../../graders/browser/session.ts';

const game: Goal = { template: '2048-near-win', target: 2048 };
const todo: Goal = { template: 'todo-create', title: 'a' };
const add = { type: 'add', title: 'a', description: '' };
const left = { type: 'move', direction: 'left' };

const eventsOf = (session: Session) =>
  session
    .end()
    .events.toString()
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

test.each([
  [2048, 7132, [1024, 1024, 256, 128, 512, 256, 64, 32, 128, 64, 16, 8, 32, 16, 4, 2]],
  [1024, 3564, [512, 512, 128, 64, 256, 128, 32, 16, 64, 32, 8, 4, 16, 8, 2, 0]],
  [256, 1016, [128, 128, 64, 32, 64, 32, 16, 8, 16, 8, 4, 2, 4, 2, 0, 0]],
])('a near win of %d starts as the original does', (target, score, board) => {
  expect(new Session({ ...game, target }, 1).state).toMatchObject({ board, score, moves: 150 });
});

test.each<[string, Goal, unknown]>([
  ['setting the board', game, { type: 'setBoard', board: [2048] }],
  ['a new game with another target', game, { type: 'newGame', target: 64 }],
  ['a new game on a larger board', game, { type: 'newGame', board_size: 6 }],
  ['an unknown direction', game, { type: 'move', direction: 'sideways' }],
  ["the other app's action", game, add],
  ['no object', game, null],
  ['an item that claims to be seeded', todo, { ...add, seeded: true }],
  ['a blank title', todo, { ...add, title: ' \t' }],
  ['a long title', todo, { ...add, title: 'x'.repeat(MAX_TITLE_LENGTH + 1) }],
  ['a long description', todo, { ...add, description: 'x'.repeat(MAX_DESCRIPTION_LENGTH + 1) }],
])('ignores %s', (_name, goal, message) => {
  const session = new Session(goal, 1);
  session.act(message);
  expect(session.state).toEqual(new Session(goal, 1).state);
  expect(eventsOf(session)).toHaveLength(1);
});

test('records the start and each action with its time, and takes none after the end', () => {
  const session = new Session(game, 1);
  const { state } = session;
  session.act(left);
  session.end();
  session.act({ type: 'newGame' });
  const time = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(eventsOf(session)).toEqual([
    { time, type: 'start', version: 1, state },
    { time, ...left },
  ]);
  expect(session.state).toMatchObject({ moves: 151 });
});

test('a flood of items fills the list and the log no further than their limits', () => {
  const flood = 5000;
  const session = new Session(todo, 1);
  for (let count = 0; count < flood; count++)
    session.act({ ...add, description: 'é'.repeat(MAX_DESCRIPTION_LENGTH) });
  expect(session.state).toHaveProperty('items.length', MAX_ITEMS);

  const events = eventsOf(session);
  const kept = events.filter(({ type }) => type === 'add').length;
  expect(events.at(-1)).toMatchObject({ type: 'cut', dropped: flood - kept });
  expect(session.end().events.lastIndexOf('{')).toBeLessThanOrEqual(MAX_EVENT_BYTES);
});
