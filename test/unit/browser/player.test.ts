import { expect, test } from '@jest/globals';
import type { Game, GameAction } from '../../../graders/browser/game.ts';
import { Session } from '../../../graders/browser/session.ts';
import { verdictOf } from '../../../graders/browser/verdict.ts';
import { playGame, type GameGoal } from '../../../operator/runner/browser/player.ts';

async function played(goal: GameGoal, seed: number) {
  const session = new Session(goal, seed);
  const actions: GameAction[] = [];
  const act = async (action: GameAction) => {
    actions.push(action);
    session.act(action);
  };
  await playGame({ read: async () => session.state as Game, act }, goal);
  return { actions, verdict: verdictOf(goal, session.state) };
}

test.each<GameGoal>([
  // The same moves lead through every smaller tile.
  { template: '2048-reach-tile', target: 512, board_size: 4 },
  { template: '2048-reach-tile', target: 128, board_size: 3 },
  { template: '2048-score', target_score: 5000 },
])('reaches %j from every seed', async (goal) => {
  for (let seed = 0; seed < 20; seed++) {
    expect({ seed, ...(await played(goal, seed)).verdict }).toMatchObject({ seed, reward: 1, passed: true });
  }
});

test.each([32, 1024, 2048])('wins a near win of %d in one move', async (target) => {
  const { actions, verdict } = await played({ template: '2048-near-win', target }, 1);
  expect(actions).toHaveLength(1);
  expect(verdict.passed).toBe(true);
});

test('starts again after a lost game, but not for ever', async () => {
  const { actions, verdict } = await played({ template: '2048-reach-tile', target: 1024, board_size: 3 }, 1);
  expect(actions.filter(({ type }) => type === 'newGame')).toHaveLength(19);
  expect(verdict.passed).toBe(false);
});
