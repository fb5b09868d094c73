import { DIRECTIONS, highestTile, slide, type Board } from '../../../graders/browser/board.ts';
import type { GameAction } from '../../../graders/browser/game.ts';
import type { Goal } from '../../../graders/browser/goal.ts';
import { bestMove } from './strategy.ts';

/** Ends the attempt at a target that is beyond the strategy. */
const MAX_GAMES = 20;

export type GameGoal = Extract<Goal, { template: `2048-${string}` }>;

export interface Position {
  board: Board;
  score: number;
}

export interface GameControls {
  read(): Promise<Position>;
  act(action: GameAction): Promise<void>;
}

/** Plays until the goal is met, and starts again after a lost game. */
export async function playGame(controls: GameControls, goal: GameGoal): Promise<void> {
  let games = 1;
  for (;;) {
    const action = nextAction(await controls.read(), goal);
    if (!action || (action.type === 'newGame' && ++games > MAX_GAMES)) return;
    await controls.act(action);
  }
}

function nextAction(position: Position, goal: GameGoal): GameAction | undefined {
  if (meets(position, goal)) return undefined;
  const { board, score } = position;
  const winning = DIRECTIONS.find((direction) => {
    const slid = slide(board, direction);
    return slid && meets({ board: slid.board, score: score + slid.points }, goal);
  });
  const direction = winning ?? bestMove(board);
  return direction ? { type: 'move', direction } : { type: 'newGame' };
}

function meets({ board, score }: Position, goal: GameGoal): boolean {
  return goal.template === '2048-score' ? score >= goal.target_score : highestTile(board) >= goal.target;
}
