import { FORMAT_VERSIONS } from '../../operator/api/formats.ts';
import type { Files } from '../../operator/api/submission.ts';
import { seededRandom, type Random } from '../random.ts';
import { EventLog } from './event-log.ts';
import { gameActionSchema, nearlyWonGame, newGame, play } from './game.ts';
import type { Goal } from './goal.ts';
import type { Action, AppState } from './protocol.ts';
import { submissionOf } from './submission.ts';
import { CHORES, edit, seededList, todoActionSchema } from './todo.ts';

/** One episode's app: its state, its random stream and its history. */
export class Session {
  readonly #random: Random;
  readonly #events = new EventLog();
  #state: AppState;
  #ended = false;

  constructor(goal: Goal, seed: number) {
    this.#random = seededRandom(seed);
    this.#state = firstState(goal, this.#random);
    this.#events.record({ type: 'start', version: FORMAT_VERSIONS['event log'], state: this.#state });
  }

  get state(): AppState {
    return this.#state;
  }

  /** Ignores anything but an action that the app's own controls can produce. */
  act(message: unknown): void {
    const step = this.#ended ? undefined : stepFrom(this.#state, message, this.#random);
    if (!step) return;
    this.#state = step.state;
    this.#events.record(step.action);
  }

  end(): { submission: Files; events: Buffer } {
    this.#ended = true;
    return { submission: submissionOf(this.#state), events: this.#events.toBuffer() };
  }
}

function firstState(goal: Goal, random: Random): AppState {
  switch (goal.template) {
    case '2048-reach-tile':
      return newGame(goal.board_size, { of: 'tile', value: goal.target }, random);
    case '2048-near-win':
      return nearlyWonGame(goal.target);
    case '2048-score':
      return newGame(4, { of: 'score', value: goal.target_score }, random);
    case 'todo-create':
      return seededList([]);
    case 'todo-complete':
    case 'todo-completion-rate':
      return seededList(CHORES);
  }
}

function stepFrom(
  state: AppState,
  message: unknown,
  random: Random,
): { action: Action; state: AppState } | undefined {
  if (state.app === '2048') {
    const action = gameActionSchema.safeParse(message).data;
    return action && { action, state: play(state, action, random) };
  }
  const action = todoActionSchema.safeParse(message).data;
  return action && { action, state: edit(state, action) };
}
