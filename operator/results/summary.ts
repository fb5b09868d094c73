// What rows add up to. A fault is counted, and enters no mean.
import { addUsage, NO_USAGE } from '../api/agent.ts';
import type { Summary } from '../api/eval.ts';
import { rounded } from '../api/result.ts';
import type { Row } from './ledger.ts';

const REPORTED_KS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 16, 32, 64, 100, 128, 256, 512, 1000];

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** Undefined for fewer than two values. */
export function standardError(values: readonly number[]): number | undefined {
  if (values.length < 2) return undefined;
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1) / values.length);
}

/** The chance that k attempts, drawn from those made, include a pass: 1 − C(fails, k) / C(made, k). */
export function passAtK(made: number, passes: number, k: number): number {
  let allFail = 1;
  for (let drawn = 0; drawn < k; drawn++) allFail *= Math.max(made - passes - drawn, 0) / (made - drawn);
  return 1 - allFail;
}

export function rewardsOf(rows: readonly Row[]): number[] {
  return rows.flatMap(({ reward }) => reward ?? []);
}

function passRates(tasks: readonly Row[][], attempts: number): Summary['passAtK'] {
  const tallies = tasks.map((rows) => ({
    made: rows.length,
    passes: rows.filter(({ passed }) => passed).length,
  }));
  return [...REPORTED_KS.filter((k) => k < attempts), attempts].flatMap((k) => {
    const chances = tallies
      .filter(({ made }) => made >= k)
      .map(({ made, passes }) => passAtK(made, passes, k));
    return chances.length > 0 ? { k, value: rounded(mean(chances)), tasks: chances.length } : [];
  });
}

export function summarize(rows: readonly Row[]): Summary {
  const { Graded = [], Failed = [], Cancelled = [] } = Object.groupBy(rows, ({ phase }) => phase);
  const tasks = [...Map.groupBy(Graded, ({ task }) => task).values()];
  // Attempts at one Task are alike, so it is the Tasks that are the sample.
  const sample = tasks.length === 1 ? rewardsOf(Graded) : tasks.map((each) => mean(rewardsOf(each)));
  const error = standardError(sample);
  return {
    total: rows.length,
    graded: Graded.length,
    failed: Failed.length,
    cancelled: Cancelled.length,
    retried: sum(rows.map(({ tries }) => Math.max(tries - 1, 0))),
    meanReward: sample.length > 0 ? rounded(mean(sample)) : undefined,
    standardError: error && rounded(error),
    passAtK: passRates(
      tasks,
      rows.reduce((most, { attempt }) => Math.max(most, attempt), 1),
    ),
    faults: [...Map.groupBy(Failed, ({ reason = '' }) => reason)]
      .map(([reason, { length }]) => ({ reason, count: length }))
      .sort((a, b) => b.count - a.count),
    judges: [...new Set(Graded.flatMap(({ judge }) => judge ?? []))].slice(0, 8),
    usage: rows.reduce((total, { usage }) => addUsage(total, usage), NO_USAGE),
  };
}
