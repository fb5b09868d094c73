import {
  DIRECTIONS,
  emptyCells,
  sizeOf,
  slide,
  tileSum,
  type Board,
  type Direction,
} from '../../../graders/browser/board.ts';

/**
 * The move that leaves the smoothest board one move later, on average over where a 2 may appear.
 * Undefined if nothing can move. Looking further would win more games, but starting again is cheaper.
 */
export function bestMove(board: Board): Direction | undefined {
  return cheapestMove(board, expectedCost)?.direction;
}

function cheapestMove(
  board: Board,
  costOf: (slid: Board) => number,
): { direction: Direction; cost: number } | undefined {
  let best: { direction: Direction; cost: number } | undefined;
  for (const direction of DIRECTIONS) {
    const slid = slide(board, direction);
    if (!slid) continue;
    const cost = costOf(slid.board);
    if (!best || cost < best.cost) best = { direction, cost };
  }
  return best;
}

function expectedCost(board: Board): number {
  // Worse than any roughness, as a tile has at most four neighbours.
  const costOfLosing = 8 * tileSum(board);
  const costs = emptyCells(board).map(
    (cell) => cheapestMove(board.with(cell, 2), roughness)?.cost ?? costOfLosing,
  );
  return costs.reduce((sum, cost) => sum + cost) / costs.length;
}

/** How much neighbours differ. Keeping it low gathers large tiles in a corner, beside those that they can merge with. */
function roughness(board: Board): number {
  const size = sizeOf(board);
  return board.reduce((sum, tile, cell) => {
    const right = (cell + 1) % size === 0 ? undefined : board[cell + 1];
    const below = board[cell + size];
    return sum + Math.abs(tile - (right ?? tile)) + Math.abs(tile - (below ?? tile));
  }, 0);
}
