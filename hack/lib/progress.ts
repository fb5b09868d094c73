const HEARTBEAT_MS = 30_000;

/** Announces a step on stderr, and keeps showing signs of life until it ends. Several may run at once. */
export async function step<T>(title: string, work: () => Promise<T>): Promise<T> {
  const startMs = Date.now();
  const report = (state: string): void =>
    console.error(`  ${state} after ${Math.round((Date.now() - startMs) / 1000)} s: ${title}`);
  console.error(title);
  const heartbeat = setInterval(() => report('still working'), HEARTBEAT_MS);
  try {
    const result = await work();
    report('done');
    return result;
  } finally {
    clearInterval(heartbeat);
  }
}
