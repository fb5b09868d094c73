import { MAX_EVENT_BYTES } from './limits.ts';

/** JSON lines, each with its time. Events past the cap are only counted, in a last line. */
export class EventLog {
  readonly #lines: string[] = [];
  #bytes = 0;
  #cut?: { time: Date; type: 'cut'; dropped: number };

  record(event: { type: string; [detail: string]: unknown }): void {
    const time = new Date();
    const line = lineOf({ time, ...event });
    this.#bytes += Buffer.byteLength(line);
    if (this.#bytes <= MAX_EVENT_BYTES) {
      this.#lines.push(line);
    } else {
      this.#cut ??= { time, type: 'cut', dropped: 0 };
      this.#cut.dropped++;
    }
  }

  toBuffer(): Buffer {
    return Buffer.from(this.#lines.join('') + (this.#cut ? lineOf(this.#cut) : ''));
  }
}

function lineOf(event: object): string {
  return `${JSON.stringify(event)}\n`;
}
