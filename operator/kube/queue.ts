const FIRST_RETRY_MS = 20;
const MAX_RETRY_MS = 5_000;
/** setTimeout fires at once beyond 24 days. Waking early is harmless. */
const MAX_DELAY_MS = 24 * 3600 * 1000;
const OBJECTS_PER_MS = 100;

/**
 * How long to leave work that goes through this many objects, when each of them may call for it. Its share
 * of the time then stays the same at any size, and with a few objects there is no wait.
 */
export function restAfter(objects: number): number {
  return Math.floor(objects / OBJECTS_PER_MS);
}

export type Next = 'done' | { afterMs: number };

interface QueueOptions {
  concurrency: number;
  /** Works from present state. A rejection is retried, with backoff. */
  reconcile(key: string): Promise<Next>;
  onError(error: unknown, key: string): void;
}

/** Keys that need a look. A key is queued at most once, and never worked on twice at a time. */
export class WorkQueue {
  readonly #options: QueueOptions;
  readonly #due = new Set<string>();
  readonly #running = new Map<string, 'current' | 'outdated'>();
  readonly #timers = new Map<string, { atMs: number; timer: NodeJS.Timeout }>();
  readonly #failures = new Map<string, number>();
  #started = false;

  constructor(options: QueueOptions) {
    this.#options = options;
  }

  /** How many keys are due, and not yet being worked on. */
  get depth(): number {
    return this.#due.size;
  }

  /** Keys may be added earlier, while caches fill. */
  start(): void {
    this.#started = true;
    this.#drain();
  }

  /** Of several delays for one key, the earliest wins. */
  add(key: string, afterMs = 0): void {
    const scheduled = this.#timers.get(key);
    const atMs = Date.now() + afterMs;
    if (afterMs > 0 && scheduled && scheduled.atMs <= atMs) return;
    clearTimeout(scheduled?.timer);
    this.#timers.delete(key);

    if (afterMs > 0) {
      const timer = setTimeout(() => this.add(key), Math.min(afterMs, MAX_DELAY_MS)).unref();
      this.#timers.set(key, { atMs, timer });
    } else if (this.#running.has(key)) this.#running.set(key, 'outdated');
    else {
      this.#due.add(key);
      // Later, so that every listener to the same change has had its turn.
      queueMicrotask(() => this.#drain());
    }
  }

  #drain(): void {
    for (const key of this.#due) {
      if (!this.#started || this.#running.size >= this.#options.concurrency) return;
      this.#due.delete(key);
      this.#running.set(key, 'current');
      void this.#work(key);
    }
  }

  async #work(key: string): Promise<void> {
    let next: Next;
    try {
      next = await this.#options.reconcile(key);
      this.#failures.delete(key);
    } catch (error) {
      const failures = this.#failures.get(key) ?? 0;
      this.#failures.set(key, failures + 1);
      next = { afterMs: Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** failures) };
      this.#options.onError(error, key);
    }
    if (this.#running.get(key) === 'outdated') next = { afterMs: 0 };
    this.#running.delete(key);
    if (next !== 'done') this.add(key, next.afterMs);
    this.#drain();
  }
}
