import { messageOf } from '../api/errors.ts';

/** Gathers an author's mistakes, so that one run shows them all. Several folders may inherit the same one. */
export class Mistakes {
  readonly #lines = new Set<string>();

  add(line: string): void {
    this.#lines.add(line);
  }

  /** What the work gives, or nothing if it throws. */
  attempt<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      for (const line of messageOf(error).split('\n')) this.add(line);
      return undefined;
    }
  }

  throwIfAny(): void {
    const { size } = this.#lines;
    if (size > 0) throw new Error([...(size > 1 ? [`${size} mistakes:`] : []), ...this.#lines].join('\n'));
  }
}
