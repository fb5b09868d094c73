// The script of the page that `rollyard watch` serves.
import { messageOf } from '../api/errors.ts';
import { parseReplay, type Replay } from '../api/rfb/replay.ts';
import { display, noticeOf, Player } from './display.ts';
import { PATHS, type Recording, type View } from './view.ts';

function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function say(id: string, text: string): void {
  Object.assign(element(id), { textContent: text, hidden: false });
}

function complain(error: unknown): void {
  say('notice', messageOf(error));
}

async function get(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => {
    throw new Error('The rollyard watch command has stopped.');
  });
  if (!response.ok) throw new Error(((await response.json()) as { message: string }).message);
  return response;
}

async function showLive(control: boolean): Promise<void> {
  const screen = display(
    element('screen'),
    new URL(PATHS.screen, location.href.replace('http', 'ws')).href,
    control,
  );
  screen.addEventListener('connect', () => {
    say('status', control ? 'Live, with control' : 'Live, view only');
    screen.focus();
  });
  screen.addEventListener('disconnect', () => {
    say('status', 'Disconnected');
    say('notice', 'The Rollout is ending, or the connection was lost. Reload to try again.');
  });
  await get(PATHS.finished);
  location.reload();
}

function showReplay(replay: Replay): void {
  const slider = Object.assign(element<HTMLInputElement>('seek'), { max: String(replay.durationMs) });
  const player = new Player(element('screen'), replay, ({ positionMs, time, isPlaying }) => {
    slider.valueAsNumber = positionMs;
    say('time', time);
    say('play', isPlaying ? 'Pause' : 'Play');
  });
  element('play').addEventListener('click', () => player.toggle());
  slider.addEventListener('input', () => player.moveTo(slider.valueAsNumber));
  element('controls').hidden = false;
  const notice = noticeOf(replay);
  if (notice) say('notice', notice);
}

const SHOW: Record<Recording, (path: string) => Promise<void> | void> = {
  async replay(path) {
    showReplay(parseReplay(await (await get(path)).bytes()));
  },
  screenshot(path) {
    element<HTMLImageElement>('screenshot').src = path;
    element('final').hidden = false;
  },
  async events(path) {
    say('events', (await (await get(path)).text()) || 'None.');
    element('log').hidden = false;
  },
};

async function show(): Promise<void> {
  const view = (await (await get(PATHS.view)).json()) as View;
  document.title = `${view.name} · Rollyard`;
  say('name', view.name);
  say('task', view.task);
  if (view.mode === 'live') return showLive(view.control);

  say('status', view.outcome);
  if (!view.recordings.includes('replay')) say('notice', 'The Rollout has ended, and left no replay.');
  await Promise.all(view.recordings.map(async (recording) => SHOW[recording](recording)));
}

show().catch(complain);
