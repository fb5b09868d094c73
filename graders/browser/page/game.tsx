import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import {
  ARROW_KEYS,
  DIRECTIONS,
  highestTile,
  isStuck,
  sizeOf,
  type Board,
  type Direction,
} from '../board.ts';
import type { Game, GameAction } from '../game.ts';

const ARROWS: Record<Direction, string> = { left: '←', up: '↑', down: '↓', right: '→' };
const MIN_SWIPE_PIXELS = 30;

type Move = (direction: Direction) => void;

export function GameApp({ game, act }: { game: Game; act: (action: GameAction) => void }): VNode {
  const { board, score, moves, target } = game;
  const move: Move = (direction) => act({ type: 'move', direction });
  useArrowKeys(move);
  return (
    <main class="game">
      <Tiles board={board} move={move} />
      <div class="panel">
        <h1>2048</h1>
        <p role="status">{statusOf(game)}</p>
        <div class="figures">
          <Figure label="Score" value={score} />
          <Figure label="Moves" value={moves} />
          <Figure label="Highest tile" value={highestTile(board)} />
          <Figure label={`Target ${target.of}`} value={target.value} />
        </div>
        <div class="arrows">
          {DIRECTIONS.map((direction) => (
            <button class={direction} aria-label={`Move ${direction}`} onClick={() => move(direction)}>
              {ARROWS[direction]}
            </button>
          ))}
        </div>
        <button onClick={() => act({ type: 'newGame' })}>New game</button>
      </div>
    </main>
  );
}

function statusOf({ board, score, target }: Game): string {
  if ((target.of === 'tile' ? highestTile(board) : score) >= target.value) return 'You reached the target!';
  return isStuck(board) ? 'Game over: no move is left.' : 'Use the arrow keys. Equal tiles merge.';
}

function Figure({ label, value }: { label: string; value: number }): VNode {
  return (
    <label>
      {label}
      <output aria-label={label} aria-live="off">
        {value}
      </output>
    </label>
  );
}

function Tiles({ board, move }: { board: Board; move: Move }): VNode {
  const size = sizeOf(board);
  const rows = Array.from({ length: size }, (_, row) => board.slice(row * size, (row + 1) * size));
  const pressed = useRef<PointerEvent | undefined>(undefined);

  function release({ x, y }: PointerEvent): void {
    const direction = pressed.current && swipeDirection(x - pressed.current.x, y - pressed.current.y);
    pressed.current = undefined;
    if (direction) move(direction);
  }

  // Without the explicit role, Chromium may take a table with no headers for mere layout.
  return (
    <table
      role="table"
      aria-label="Board"
      style={{ '--size': size }}
      onPointerDown={(event) => (pressed.current = event)}
      onPointerUp={release}
    >
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((tile) => (
              <td data-tile={tile} aria-label={tile === 0 ? 'empty' : undefined}>
                {tile || ''}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function swipeDirection(right: number, down: number): Direction | undefined {
  if (Math.hypot(right, down) < MIN_SWIPE_PIXELS) return undefined;
  if (Math.abs(right) > Math.abs(down)) return right > 0 ? 'right' : 'left';
  return down > 0 ? 'down' : 'up';
}

/** A layout effect, so that the keys count from the moment that the board is in the document. */
function useArrowKeys(move: Move): void {
  useLayoutEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      const direction = DIRECTIONS.find((candidate) => ARROW_KEYS[candidate] === event.key);
      if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      move(direction);
    }
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, [move]);
}
