// Two Evals, A and B, over the Tasks that both have graded. Every difference is B − A.
import jStat from 'jstat';
import { FORMAT_VERSIONS } from '../api/formats.ts';
import { rounded } from '../api/result.ts';
import type { Plan, Row } from './ledger.ts';
import { mean, rewardsOf, standardError } from './summary.ts';

const CONFIDENCE = 0.95;

export interface Side {
  name: string;
  tasks: Plan['tasks'];
  rows: readonly Row[];
}

interface Tally {
  meanA: number | null;
  gradedA: number;
  failedA: number;
  meanB: number | null;
  gradedB: number;
  failedB: number;
  difference: number | null;
}

export interface Line extends Tally {
  task: string;
}

/** Null for fewer than two pairs. */
type Interval = Record<'standardError' | 'low' | 'high', number | null>;

export interface Overall extends Tally, Interval {
  pairedBy: 'task' | 'attempt';
  pairs: number;
}

export interface Comparison {
  version: typeof FORMAT_VERSIONS.results;
  a: string;
  b: string;
  tasks: Line[];
  overall: Overall;
  /** Tasks that one side, or each, has not graded. They are in no total. */
  leftOut: Line[];
  warnings: string[];
}

/** One Task's attempts on each side. */
interface Match {
  task: string;
  a: readonly Row[];
  b: readonly Row[];
}

type Pair = [a: number, b: number];

/** Student's t, around the mean of paired differences. */
export function intervalOf(differences: readonly number[]): Interval {
  const error = standardError(differences);
  if (error === undefined) return { standardError: null, low: null, high: null };
  const centre = mean(differences);
  const margin = jStat.studentt.inv((1 + CONFIDENCE) / 2, differences.length - 1) * error;
  return { standardError: rounded(error), low: rounded(centre - margin), high: rounded(centre + margin) };
}

function meansOf({ a, b }: Match): Pair {
  return [mean(rewardsOf(a)), mean(rewardsOf(b))];
}

function attemptPairs({ a, b }: Match): Pair[] {
  const rewardsB = new Map(b.map(({ attempt, reward }) => [attempt, reward]));
  return a.flatMap(({ attempt, reward }): Pair[] => {
    const other = rewardsB.get(attempt);
    return reward === undefined || other === undefined ? [] : [[reward, other]];
  });
}

function tally(matches: readonly Match[], [meanA, meanB]: Pair): Tally {
  const count = (side: 'a' | 'b', phase: Row['phase']): number =>
    matches.flatMap((match) => match[side]).filter((row) => row.phase === phase).length;
  // The mean of nothing is NaN.
  const figure = (value: number): number | null => (Number.isNaN(value) ? null : rounded(value));
  return {
    meanA: figure(meanA),
    gradedA: count('a', 'Graded'),
    failedA: count('a', 'Failed'),
    meanB: figure(meanB),
    gradedB: count('b', 'Graded'),
    failedB: count('b', 'Failed'),
    difference: figure(meanB - meanA),
  };
}

function lineOf(match: Match): Line {
  return { task: match.task, ...tally([match], meansOf(match)) };
}

function overallOf(shared: readonly Match[]): Overall {
  const pairedBy = shared.length === 1 ? 'attempt' : 'task';
  const pairs = pairedBy === 'attempt' ? shared.flatMap(attemptPairs) : shared.map(meansOf);
  return {
    ...tally(shared, [mean(pairs.map(([a]) => a)), mean(pairs.map(([, b]) => b))]),
    ...intervalOf(pairs.map(([a, b]) => b - a)),
    pairedBy,
    pairs: pairs.length,
  };
}

function judgesOf(rows: readonly Row[]): string {
  return [...new Set(rows.flatMap(({ judge }) => judge ?? []))].sort().join(' and ');
}

/** What could mislead a reader: each kind once, with the Tasks that it concerns. */
function warningsAbout(a: Side, b: Side, shared: readonly Match[], leftOut: readonly Line[]): string[] {
  const digestsA = new Map(a.tasks.map(({ name, digest }) => [name, digest]));
  const changed = new Set(
    b.tasks.filter(({ name, digest }) => digestsA.get(name) !== digest).map(({ name }) => name),
  );
  const notes = [
    ...leftOut.map(({ task, gradedA, gradedB, failedA, failedB }) => ({
      about: `Left out, as graded ${gradedA + gradedB > 0 ? `only in ${(gradedA > 0 ? a : b).name}` : 'in neither'}`,
      task: failedA + failedB > 0 ? `${task} (faults: ${failedA} and ${failedB})` : task,
    })),
    ...shared
      .filter(({ task }) => changed.has(task))
      .map(({ task }) => ({ about: 'These Tasks changed between the two Evals', task })),
    ...shared.flatMap((match) => {
      const [judgeA, judgeB] = [judgesOf(match.a), judgesOf(match.b)];
      const about = `The judge is ${judgeA || 'absent'} in ${a.name} but ${judgeB || 'absent'} in ${b.name}`;
      return judgeA === judgeB ? [] : { about, task: match.task };
    }),
  ];
  return [...Map.groupBy(notes, ({ about }) => about)].map(
    ([about, each]) => `${about}: ${each.map(({ task }) => task).join(', ')}.`,
  );
}

export function compare(a: Side, b: Side): Comparison {
  const rowsA = Map.groupBy(a.rows, ({ task }) => task);
  const rowsB = Map.groupBy(b.rows, ({ task }) => task);
  const matches = [...new Set([...rowsA.keys(), ...rowsB.keys()])]
    .sort()
    .map((task) => ({ task, a: rowsA.get(task) ?? [], b: rowsB.get(task) ?? [] }));
  const { shared = [], others = [] } = Object.groupBy(matches, (match) =>
    meansOf(match).some(Number.isNaN) ? 'others' : 'shared',
  );
  if (shared.length === 0) throw new Error(`No Task has been graded in both "${a.name}" and "${b.name}".`);

  const overall = overallOf(shared);
  const leftOut = others.map(lineOf);
  const warnings = warningsAbout(a, b, shared, leftOut);
  if (overall.standardError === 0)
    warnings.push(
      'Every pair differs by the same amount, so the interval has no width and understates the doubt.',
    );
  return {
    version: FORMAT_VERSIONS.results,
    a: a.name,
    b: b.name,
    tasks: shared.map(lineOf),
    overall,
    leftOut,
    warnings,
  };
}
