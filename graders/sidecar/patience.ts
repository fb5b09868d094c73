import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { HttpError } from '../../operator/api/http.ts';

/** The promise's value, or undefined if it takes longer than this. The work itself goes on. */
export async function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  const { promise: timeout, resolve } = Promise.withResolvers<undefined>();
  const timer = setTimeout(() => resolve(undefined), ms);
  try {
    return await Promise.race([promise, timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/** Tries until it works: for things that a pod's start-up has no alternative to. */
export async function eventually<T>(attempt: () => Promise<T>, pauseMs: number): Promise<T> {
  for (;;) {
    try {
      return await attempt();
    } catch {
      await sleep(pauseMs);
    }
  }
}

// An expired token, a conflict and throttling all pass. Any other refusal is final.
const PASSING_REFUSALS = [401, 409, 429];

function mayPass(error: unknown): boolean {
  return !(error instanceof HttpError) || error.status >= 500 || PASSING_REFUSALS.includes(error.status);
}

/** Repeats a request through an outage, and rejects with its last error when the time is up. */
export function persistently<T>(request: () => Promise<T>, forMs = Infinity): Promise<T> {
  return pRetry(request, {
    retries: Infinity,
    minTimeout: 100,
    maxTimeout: 2_000,
    maxRetryTime: Math.max(forMs, 0),
    shouldRetry: ({ error }) => mayPass(error),
  });
}
