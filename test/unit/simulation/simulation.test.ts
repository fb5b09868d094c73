// ROLLYARD_HISTORIES=FIRST-LAST runs other seeds, such as the one that failed. ROLLYARD_CRASHES does so for the second test.
import { expect, test } from '@jest/globals';
import { runHistory } from './history.ts';

const { ROLLYARD_HISTORIES, ROLLYARD_CRASHES } = process.env;
/** A history costs the square of its length here. */
const SHORT_AND_VARIED = [11, 18, 20];
const LONG_MS = 3_600_000;

function seedsIn(range: string) {
  const [first = 1, last = first] = range.split('-').map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

test(
  'the promises hold in every history',
  async () => {
    const failures: string[] = [];
    const reached = new Set<string>();
    for (const seed of seedsIn(ROLLYARD_HISTORIES ?? '1-2000')) {
      const { broken, reasons } = await runHistory(seed);
      if (broken.length > 0) failures.push(`${seed}: ${broken[0]}`);
      for (const reason of reasons) reached.add(reason);
    }
    expect(failures).toEqual([]);
    // A few seeds cannot reach every ending.
    if (ROLLYARD_HISTORIES) return;
    expect([...reached].sort()).toEqual([
      'Cancelled',
      'EnvironmentDied',
      'NoVerdict',
      'PodLost',
      'SidecarLost',
      'Submitted',
    ]);
  },
  LONG_MS,
);

test.each(ROLLYARD_CRASHES ? seedsIn(ROLLYARD_CRASHES) : SHORT_AND_VARIED)(
  'they hold in history %d with a crash before or after each request',
  async (seed) => {
    const failures: string[] = [];
    const { steps } = await runHistory(seed);
    for (let step = 1; step <= steps; step++)
      for (const isSent of [false, true]) {
        const history = await runHistory(seed, { step, isSent });
        // Up to its crash, a history is the same each time.
        expect(history.steps).toBeGreaterThanOrEqual(step);
        if (history.broken.length > 0)
          failures.push(`${isSent ? 'after' : 'before'} ${step}: ${history.broken[0]}`);
      }
    expect(failures).toEqual([]);
  },
  LONG_MS,
);
