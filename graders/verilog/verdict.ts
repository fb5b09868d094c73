import type { Subscore, Verdict } from '../../operator/api/result.ts';
import type { Simulation, TestResult } from './steps.ts';

export interface Assessment {
  verdict: Verdict;
  /** Whether every expected test ran. If not, the Task may be to blame and not the design. */
  complete: boolean;
}

export function assessUntested(tests: readonly string[], message: string): Assessment {
  const subscores = tests.map((name) => subscoreOf(name, undefined));
  return { verdict: { reward: 0, passed: false, subscores, message }, complete: false };
}

/** Counts the expected tests, so one that is missing from the results cannot go unnoticed. */
export function assessSimulation(tests: readonly string[], simulation: Simulation): Assessment {
  if (simulation.ending !== 'succeeded') {
    return assessUntested(
      tests,
      simulation.ending === 'timedOut'
        ? 'The simulation ran out of time.'
        : 'The simulator stopped with an error, as it does on $fatal or when it runs out of memory.',
    );
  }
  const ran = new Map(
    simulation.results.filter(({ outcome }) => outcome !== 'skipped').map((result) => [result.name, result]),
  );
  const subscores = tests.map((name) => subscoreOf(name, ran.get(name)));
  const passes = subscores.filter(({ value }) => value === 1).length;
  const passed = passes === tests.length;
  return {
    verdict: {
      reward: passed ? 1 : 0,
      passed,
      subscores,
      message: `${passes} of ${tests.length} tests passed.`,
    },
    complete: tests.every((name) => ran.has(name)),
  };
}

function subscoreOf(name: string, result: TestResult | undefined): Subscore {
  switch (result?.outcome) {
    case 'passed':
      return { name, value: 1 };
    case 'failed':
      return { name, value: 0, message: `Failed after ${Math.round(result.durationNs)} ns.` };
    case 'interrupted':
      return { name, value: 0, message: 'The simulation ended before the test did.' };
    case 'skipped':
    case undefined:
      return { name, value: 0, message: 'No result.' };
  }
}
