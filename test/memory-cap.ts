// Fails a test during which this process's memory grows too far, as it does when a flood is kept. Buffers count too.
import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, beforeEach, expect } from '@jest/globals';

const MAX_GROWTH_MIB = 512;
const RESET_PEAK = '5';

const peakMiB = () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1]) / 1024;

// It tests no limit, and V8 may let a gigabyte of its garbage pile up.
const isSimulation = expect.getState().testPath!.endsWith('/simulation.test.ts');

// The kernel keeps the peak, so even memory that is freed before the test ends is seen.
if (process.platform === 'linux' && !isSimulation) {
  let startMiB: number;
  beforeEach(() => {
    writeFileSync('/proc/self/clear_refs', RESET_PEAK);
    startMiB = peakMiB();
  });
  afterEach(() => {
    const growthMiB = Math.round(peakMiB() - startMiB);
    if (growthMiB > MAX_GROWTH_MIB)
      throw new Error(`Memory grew by ${growthMiB} MiB in this test, and the cap is ${MAX_GROWTH_MIB} MiB.`);
  });
}
