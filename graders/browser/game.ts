import * as z from 'zod';
import type { Random } from '../random.ts';
import { addRandomTile, DIRECTIONS, sizeOf, slide, tileSum, type Board } from './board.ts';

export const gameSchema = z.object({
  app: z.literal('2048'),
  board: z.array(z.int()).readonly(),
  score: z.int(),
  moves: z.int(),
  /** What the page shows as the goal. No grade depends on it. */
  target: z.object({ of: z.enum(['tile', 'score']), value: z.int() }),
});
export type Game = z.infer<typeof gameSchema>;

export const gameActionSchema = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('move'), direction: z.enum(DIRECTIONS) }),
  z.strictObject({ type: z.literal('newGame') }),
]);
export type GameAction = z.infer<typeof gameActionSchema>;

export function newGame(size: number, target: Game['target'], random: Random): Game {
  const empty = Array.from({ length: size * size }, () => 0);
  const board = addRandomTile(addRandomTile(empty, random), random);
  return { app: '2048', board, score: 0, moves: 0, target };
}

/** A game that one move to the left or right wins. */
export function nearlyWonGame(tile: number): Game {
  const board = nearlyWonBoard(tile);
  return { app: '2048', board, score: 2 * tileSum(board), moves: 150, target: { of: 'tile', value: tile } };
}

function nearlyWonBoard(tile: number): Board {
  if (tile === 2048) return [1024, 1024, 256, 128, 512, 256, 64, 32, 128, 64, 16, 8, 32, 16, 4, 2];
  if (tile === 1024) return [512, 512, 128, 64, 256, 128, 32, 16, 64, 32, 8, 4, 16, 8, 2, 0];
  return [tile / 2, tile / 2, tile / 4, tile / 8, tile / 4, tile / 8, 16, 8, 16, 8, 4, 2, 4, 2, 0, 0];
}

/** A move that slides nothing draws nothing, so it cannot be used to pick the next tile. */
export function play(game: Game, action: GameAction, random: Random): Game {
  if (action.type === 'newGame') return newGame(sizeOf(game.board), game.target, random);
  const slid = slide(game.board, action.direction);
  if (!slid) return game;
  const board = addRandomTile(slid.board, random);
  return { ...game, board, score: game.score + slid.points, moves: game.moves + 1 };
}
