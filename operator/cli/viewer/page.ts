// The script of the page that `rollyard watch` serves.
import RFB from '@novnc/novnc';
import { parseReplay, type Replay } from '../../api/rfb/replay.ts';
import { serverOpening } from '../../api/rfb/wire.ts';
import { PATHS, type Recording, type View } from './view.ts';

function display(target: HTMLElement, source: string | WebSocket, control: boolean): RFB {
  return Object.assign(new RFB(target, source), {
    viewOnly: !control,
    scaleViewport: true,
    background: 'transparent',
  });
}

/** As much of a WebSocket as noVNC needs, so that it takes a replay for a server. */
class Playback {
  binaryType = 'arraybuffer';
  protocol = '';
  readyState: number = WebSocket.OPEN;
  onopen = null;
  onerror = null;
  onclose: ((event: CloseEvent) => void) | undefined;
  onmessage: ((event: MessageEvent) => void) | undefined;

  deliver(bytes: ArrayLike<number>): void {
    this.onmessage?.(new MessageEvent('message', { data: new Uint8Array(bytes).buffer }));
  }

  send(): void {}

  close(): void {
    this.readyState = WebSocket.CLOSED;
    this.onclose?.(new CloseEvent('close'));
  }
}

/** Shows a replay's screen as it was at any time. */
class ReplayDisplay {
  readonly #target: HTMLElement;
  readonly #replay: Replay;
  #playback: Playback | undefined;
  #shown = 0;

  constructor(target: HTMLElement, replay: Replay) {
    this.#target = target;
    this.#replay = replay;
  }

  show(atMs: number): void {
    const { frames } = this.#replay;
    const due = Math.max(frames.findLastIndex((frame) => frame.atMs <= atMs) + 1, 1);
    // Frames decode only in order, so going back means starting over.
    const playback = this.#playback && due >= this.#shown ? this.#playback : this.#restart();
    for (const { update } of frames.slice(this.#shown, due)) playback.deliver(update);
    this.#shown = due;
  }

  #restart(): Playback {
    this.#playback?.close();
    this.#playback = new Playback();
    this.#shown = 0;
    display(this.#target, this.#playback as unknown as WebSocket, false);
    // noVNC takes only a step of the handshake for each message, and would sit on the first frame.
    for (const byte of serverOpening(this.#replay)) this.#playback.deliver([byte]);
    return this.#playback;
  }
}

function element<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

function say(id: string, text: string): void {
  Object.assign(element(id), { textContent: text, hidden: false });
}

function complain(error: unknown): void {
  say('notice', error instanceof Error ? error.message : String(error));
}

function clock(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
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
  const { durationMs, cut } = replay;
  const screen = new ReplayDisplay(element('screen'), replay);
  const slider = element<HTMLInputElement>('seek');
  let positionMs = 0;
  let nextTick: number | undefined;

  function moveTo(ms: number): void {
    positionMs = Math.min(Math.max(ms, 0), durationMs);
    slider.valueAsNumber = positionMs;
    say('time', `${clock(positionMs)} / ${clock(durationMs)}`);
    screen.show(positionMs);
  }

  function play(sinceMs: number): void {
    nextTick = requestAnimationFrame((nowMs) => {
      moveTo(positionMs + nowMs - sinceMs);
      if (positionMs < durationMs) play(nowMs);
      else pause();
    });
  }

  function pause(): void {
    if (nextTick !== undefined) cancelAnimationFrame(nextTick);
    nextTick = undefined;
    say('play', 'Play');
  }

  element('play').addEventListener('click', () => {
    if (nextTick !== undefined) return pause();
    if (positionMs === durationMs) moveTo(0);
    say('play', 'Pause');
    play(performance.now());
  });
  slider.max = String(durationMs);
  slider.addEventListener('input', () => moveTo(slider.valueAsNumber));
  element('controls').hidden = false;
  if (cut)
    say('notice', `The replay was cut at ${clock(durationMs)}: it grew too large, or the screen was lost.`);
  moveTo(0);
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
