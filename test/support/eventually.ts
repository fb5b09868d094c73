import pRetry from 'p-retry';

/** Repeats a check until its expectations hold. The limit is there to end a failure, and measures nothing. */
export function eventually<T>(check: () => T | Promise<T>, limitMs = 90_000) {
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
