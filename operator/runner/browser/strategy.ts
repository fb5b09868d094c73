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
 * The move that leaves the tidiest board one move later, on average over where a 2 may appear.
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
  // Worse than any spread.
  const costOfLosing = board.length * tileSum(board);
  const costs = emptyCells(board).map(
    (cell) => cheapestMove(board.with(cell, 2), spread)?.cost ?? costOfLosing,
  );
  return costs.reduce((sum, cost) => sum + cost) / costs.length;
}

/** Distance from one corner, weighted by value. Keeping it low gathers tiles there, largest first. */
function spread(board: Board): number {
  const size = sizeOf(board);
  return board.reduce((sum, tile, cell) => sum + tile * (Math.floor(cell / size) + (cell % size)), 0);
}
