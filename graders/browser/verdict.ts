import { Fault, type Verdict } from '../../operator/api/result.ts';
import { highestTile, type Board } from './board.ts';
import type { Game } from './game.ts';
import type { Goal } from './goal.ts';
import type { AppState } from './protocol.ts';
import { CHORES, type TodoList } from './todo.ts';

export function verdictOf(goal: Goal, state: AppState): Verdict {
  switch (goal.template) {
    case '2048-reach-tile': {
      const { board, score } = asGame(state);
      // A new game's first tiles are no progress.
      return tileVerdict(
        board,
        (tile) => (score === 0 ? 0 : Math.log2(tile) / Math.log2(goal.target)),
        goal.target,
      );
    }
    case '2048-near-win':
      return tileVerdict(asGame(state).board, (tile) => Number(tile >= goal.target), goal.target);
    case '2048-score': {
      const { score } = asGame(state);
      return verdict(score / goal.target_score, `The score is ${score}; the target is ${goal.target_score}.`);
    }
    case 'todo-complete':
      return choresVerdict(asList(state), (done) => done / goal.expected_count, goal.expected_count);
    case 'todo-completion-rate':
      // The divisor is what was seeded, not what is left, so deleting raises nothing.
      return choresVerdict(
        asList(state),
        (done) => done / CHORES.length / goal.target_rate,
        `a rate of ${goal.target_rate}`,
      );
    case 'todo-create': {
      const found = asList(state).items.some(({ title }) => title === goal.title);
      return verdict(Number(found), `${found ? 'An' : 'No'} item is titled ${JSON.stringify(goal.title)}.`);
    }
  }
}

function tileVerdict(board: Board, progress: (highest: number) => number, target: number): Verdict {
  const highest = highestTile(board);
  return verdict(progress(highest), `The highest tile is ${highest}; the target is ${target}.`);
}

function choresVerdict(
  { items }: TodoList,
  progress: (done: number) => number,
  target: number | string,
): Verdict {
  const done = items.filter(({ seeded, completed }) => seeded && completed).length;
  return verdict(
    progress(done),
    `Completed ${done} of the ${CHORES.length} given items; the target is ${target}.`,
  );
}

function verdict(progress: number, message: string): Verdict {
  return { reward: Math.min(1, progress), passed: progress >= 1, subscores: [], message };
}

function asGame(state: AppState): Game {
  if (state.app === '2048') return state;
  throw new Fault('GraderError', 'The submission is a todo list, but the Task is about 2048.');
}

function asList(state: AppState): TodoList {
  if (state.app === 'todo') return state;
  throw new Fault('GraderError', 'The submission is a game of 2048, but the Task is about a todo list.');
}
