import { MAX_LOG_LENGTH } from '../../operator/api/limits.ts';

/** The grader's log, which keeps its start and drops what comes after the limit. */
export class GraderLog {
  #text = '';

  write(line: string): void {
    if (this.#text.length > MAX_LOG_LENGTH) return;
    this.#text += `${line.slice(0, MAX_LOG_LENGTH - this.#text.length)}\n`;
    if (this.#text.length > MAX_LOG_LENGTH) this.#text += '[The rest of the log is cut.]\n';
  }

  endingWith(lastLine: string): Buffer {
    return Buffer.from(`${this.#text}${lastLine}\n`);
  }
}
