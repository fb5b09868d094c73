import { render, type VNode } from 'preact';
import { FIRST_VIEW_ID, type AppState, type View } from '../protocol.ts';
import { connect } from './connection.ts';
import { GameApp } from './game.tsx';
import { TodoApp } from './todo.tsx';

const TITLES = { '2048': '2048', todo: 'Todo list' };

const SAMPLES: AppState[] = [
  { app: '2048', board: [0, 2, 128, 2048], score: 0, moves: 0, target: { of: 'tile', value: 4096 } },
  {
    app: 'todo',
    items: [{ id: 0, title: 'A', description: 'B', completed: false, seeded: true }],
    nextId: 1,
  },
];

const act = connect({ show, showBusy: () => (document.body.ariaBusy = 'true') });

function appFor(view: View): VNode {
  // Black on black. Chromium may hold back input from a page until it has painted some content.
  if (!view) return <p>Waiting for a task.</p>;
  return view.app === '2048' ? <GameApp game={view} act={act} /> : <TodoApp list={view} act={act} />;
}

function show(view: View): void {
  const title = view ? TITLES[view.app] : 'Rollyard';
  if (document.title !== title) document.title = title;
  render(appFor(view), document.body);
  document.body.ariaBusy = 'false';
}

/** Lays out each app without painting it, so that its code and fonts are ready when a task arrives. */
function rehearse(): void {
  for (const sample of SAMPLES) {
    show(sample);
    document.body.getBoundingClientRect();
  }
}

const firstView = JSON.parse(document.getElementById(FIRST_VIEW_ID)?.textContent ?? 'null') as View;
if (!firstView) rehearse();
show(firstView);
