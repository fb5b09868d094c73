const HEARTBEAT_MS = 15_000;

/** Announces a step on stderr, and keeps showing signs of life until it ends. */
export async function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  const startMs = Date.now();
  const elapsed = (): string => `${Math.round((Date.now() - startMs) / 1000)} s`;
  console.error(title);
  const heartbeat = setInterval(() => console.error(`  still working (${elapsed()})`), HEARTBEAT_MS);
  try {
    const result = await work();
    console.error(`  done (${elapsed()})`);
    return result;
  } finally {
    clearInterval(heartbeat);
  }
}
