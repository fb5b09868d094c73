// A Rollout's screen in a page, live or replayed: for `rollyard watch` and the dashboard.
import RFB from '@novnc/novnc';
import type { Replay } from '../api/rfb/replay.ts';
import { serverOpening } from '../api/rfb/wire.ts';

export function display(target: HTMLElement, source: string | WebSocket, control: boolean): RFB {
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

  close(): void {
    this.#playback?.close();
  }

  #restart(): Playback {
    this.close();
    this.#playback = new Playback();
    this.#shown = 0;
    display(this.#target, this.#playback as unknown as WebSocket, false);
    // noVNC takes only a step of the handshake for each message, and would sit on the first frame.
    for (const byte of serverOpening(this.#replay)) this.#playback.deliver([byte]);
    return this.#playback;
  }
}

function clock(ms: number): string {
  const tenths = Math.floor(ms / 100);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}

export function noticeOf({ cut, durationMs }: Replay): string | undefined {
  if (!cut) return undefined;
  return `The replay was cut at ${clock(durationMs)}: it grew too large, or the screen was lost.`;
}

export interface PlayerState {
  positionMs: number;
  time: string;
  isPlaying: boolean;
}

/** Plays a replay, and tells its controls what to show. */
export class Player {
  readonly #screen: ReplayDisplay;
  readonly #durationMs: number;
  readonly #onChange: (state: PlayerState) => void;
  #positionMs = 0;
  #nextTick: number | undefined;

  constructor(target: HTMLElement, replay: Replay, onChange: (state: PlayerState) => void) {
    this.#screen = new ReplayDisplay(target, replay);
    this.#durationMs = replay.durationMs;
    this.#onChange = onChange;
    this.moveTo(0);
  }

  moveTo(ms: number): void {
    const positionMs = Math.min(Math.max(ms, 0), this.#durationMs);
    this.#positionMs = positionMs;
    this.#screen.show(positionMs);
    if (positionMs === this.#durationMs) this.#pause();
    const time = `${clock(positionMs)} / ${clock(this.#durationMs)}`;
    this.#onChange({ positionMs, time, isPlaying: this.#nextTick !== undefined });
  }

  toggle(): void {
    if (this.#nextTick === undefined) this.#play(performance.now());
    else this.#pause();
    this.moveTo(this.#positionMs < this.#durationMs ? this.#positionMs : 0);
  }

  close(): void {
    this.#pause();
    this.#screen.close();
  }

  #play(sinceMs: number): void {
    this.#nextTick = requestAnimationFrame((nowMs) => {
      this.#play(nowMs);
      this.moveTo(this.#positionMs + nowMs - sinceMs);
    });
  }

  #pause(): void {
    if (this.#nextTick !== undefined) cancelAnimationFrame(this.#nextTick);
    this.#nextTick = undefined;
  }
}
