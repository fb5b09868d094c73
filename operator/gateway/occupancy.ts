import type { FastifyReply } from 'fastify';
import { HttpError } from '../api/http.ts';

/** Bounds the requests under each key. One takes memory until its caller has read the whole answer. */
export class Occupancy {
  readonly #limit: number;
  readonly #counts = new Map<string, number>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  enter(key: string, { raw }: FastifyReply): void {
    const count = this.#counts.get(key) ?? 0;
    if (count >= this.#limit || raw.destroyed) throw new HttpError(429, 'Too many requests at once.');
    this.#counts.set(key, count + 1);
    raw.once('close', () => {
      const left = (this.#counts.get(key) ?? 1) - 1;
      if (left > 0) this.#counts.set(key, left);
      else this.#counts.delete(key);
    });
  }
}
