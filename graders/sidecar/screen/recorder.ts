import { setTimeout as sleep } from 'node:timers/promises';
import { MiB } from '../../../operator/api/limits.ts';
import type { Desktop, Rectangle } from '../../../operator/api/rfb/desktop.ts';
import { ReplayWriter } from '../../../operator/api/rfb/replay.ts';
import { areaBytes, SERVER_MESSAGE, u16, u32 } from '../../../operator/api/rfb/wire.ts';
import { within } from '../patience.ts';

const MAX_REPLAY_BYTES = 16 * MiB;
const FRAME_INTERVAL_MS = 200;

function updateOf(rectangles: Rectangle[]): Buffer {
  return Buffer.concat([
    Uint8Array.of(SERVER_MESSAGE.update, 0, ...u16(rectangles.length)),
    ...rectangles.flatMap((each) => [Uint8Array.of(...areaBytes(each), ...u32(each.encoding)), each.data]),
  ]);
}

/** Keeps the server's compressed updates from now on. While the screen is idle, it only waits. */
export class Recorder {
  readonly #desktop: Desktop;
  readonly #replay = new ReplayWriter(MAX_REPLAY_BYTES);
  readonly #startMs = performance.now();
  readonly #stopping = new AbortController();
  readonly #reachedEnd: Promise<boolean>;
  #lastFrameMs = 0;
  #awaitsUpdate = false;

  constructor(desktop: Desktop) {
    this.#desktop = desktop;
    this.#reachedEnd = this.#record().catch(() => false);
  }

  /** Adds the screen as it is now. If the server fails to send that in time, the replay is marked as cut. */
  async stop(limitMs: number): Promise<Buffer | undefined> {
    this.#stopping.abort();
    if (this.#awaitsUpdate) this.#desktop.forceUpdate();
    const cut = !(await within(limitMs, this.#reachedEnd));
    if (this.#replay.empty) return undefined;
    const bytes = this.#replay.finish({ ...this.#desktop.screen, durationMs: this.#lastFrameMs, cut });
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  async #record(): Promise<boolean> {
    const { signal } = this.#stopping;
    for (;;) {
      // Before the first frame too, which leaves the server free for the agent's first screenshot.
      await sleep(FRAME_INTERVAL_MS, undefined, { signal }).catch(() => {});
      const isLast = signal.aborted;
      this.#desktop.request(this.#replay.empty ? 'all' : 'changes');
      if (isLast) this.#desktop.forceUpdate();

      this.#awaitsUpdate = true;
      const update = updateOf(await this.#desktop.nextUpdate());
      this.#awaitsUpdate = false;

      const atMs = Math.round(performance.now() - this.#startMs);
      if (!this.#replay.append({ atMs, update })) return false;
      this.#lastFrameMs = atMs;
      if (isLast) return true;
    }
  }
}
