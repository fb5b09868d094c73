import pRetry from 'p-retry';

/** For any wait. It is there to end a failure, and measures nothing. */
export const PATIENCE_MS = 90_000;

/** For a Rollout's clock that is meant to run out, but not before a starved machine has done a step or two. */
export const SHORT_CLOCK_SECONDS = 15;

/** Repeats a check until its expectations hold. */
export function eventually<T>(check: () => T | Promise<T>, limitMs = PATIENCE_MS) {
  return pRetry(
    async () => {
      try {
        return await check();
      } catch (cause) {
        // p-retry gives up on a TypeError, and on Node's own errors, which inside jest are no `Error`.
        throw new Error((cause as Error).message, { cause });
      }
    },
    { retries: Infinity, factor: 1.2, minTimeout: 100, maxTimeout: 500, maxRetryTime: limitMs },
  );
}
