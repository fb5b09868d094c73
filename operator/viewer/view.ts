// What the page and its server agree on. Paths are relative to the page.

export const RECORDINGS = ['replay', 'screenshot', 'events'] as const;
export type Recording = (typeof RECORDINGS)[number];

export const PATHS = {
  view: 'view.json',
  /** A WebSocket that carries RFB. */
  screen: 'screen',
  /** Answers once the Rollout has finished. */
  finished: 'finished',
};

export type View = { name: string; task: string } & (
  { mode: 'live'; control: boolean } | { mode: 'finished'; outcome: string; recordings: Recording[] }
);
