// What the server and a page say to each other, as JSON over one WebSocket.
import type { Game, GameAction } from './game.ts';
import type { TodoAction, TodoList } from './todo.ts';

export const SOCKET_PATH = '/actions';
/** The element in which the HTML carries the first `View`, so that a page is usable once it has loaded. */
export const FIRST_VIEW_ID = 'first-view';

export type AppState = Game | TodoList;
export type Action = GameAction | TodoAction;

/** What a page shows: null until a task is staged. */
export type View = AppState | null;

export interface Update {
  view: View;
  /** How many of this connection's actions the view reflects. */
  handled: number;
  /** The page answers each new value with a `Receipt`. */
  checkpoint: number;
}

/** Says that the page has shown the update, and has sent every action that it had by then. */
export interface Receipt {
  type: 'receipt';
  checkpoint: number;
}
