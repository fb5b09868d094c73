// A jest reporter that ends the output with one line of totals.

export interface Totals {
  numPassedTests: number;
  numFailedTests: number;
  numPendingTests: number;
  numTodoTests: number;
  /** Suites that could not be loaded, and so ran no test that could fail. */
  numRuntimeErrorTestSuites: number;
}

export function summarize(totals: Totals): string {
  const failed = totals.numFailedTests + totals.numRuntimeErrorTestSuites;
  const skipped = totals.numPendingTests + totals.numTodoTests;
  return `${totals.numPassedTests} passed, ${failed} failed${skipped > 0 ? `, ${skipped} skipped` : ''}`;
}

export default class SummaryReporter {
  onRunComplete(_contexts: unknown, totals: Totals): void {
    // Jest prints its own summary after every other reporter's.
    process.on('exit', () => console.log(summarize(totals)));
  }
}
