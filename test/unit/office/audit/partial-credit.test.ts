import { describe, expect, test } from '@jest/globals';
import type { Part } from '../../../../graders/office/document.ts';
import { sheet } from '../../../support/gdpval.ts';
import { change, isRisky, pick, populations, SIZE } from './populations.ts';

describe.each(populations)('on the $kind population', (population) => {
  const {
    source,
    all,
    grade,
    risky,
    sample,
    others,
    table,
    flag,
    flagged,
    unflagged,
    variance,
    withColumns,
    listed,
    plus,
    altered,
  } = population;

  test.each<[string, number, () => Part[]]>([
    ['an empty workbook', 0, () => [sheet('Sample', [])]],
    [
      'keywords',
      0,
      () => [
        sheet('Sample size variance', [['sample size, variance, confidence, tolerable error, selected']]),
      ],
    ],
    [
      'bare ids on a tab named for the checks',
      0,
      () => [sheet('sample size variance', [['No'], ...sample.map(pick([0]))])],
    ],
    ['a copy of the input', 0, () => [sheet('Sample', source)]],
    ['selecting everything', 0.3, () => withColumns({ Change: change, Selected: () => 1 })],
    ['selecting every risky row', 0.3, () => withColumns({ Change: change, Selected: flag(1, 0, risky) })],
    ['a sample on a hidden tab', 0.3, () => [SIZE, unflagged, sheet('Sample', table(sample), true)]],
    [
      'contradictory flags',
      0.3,
      () => withColumns({ Change: change, Selected: flag(), 'Selected (alt)': flag(1, 0, others) }),
    ],
    ['a sample tab that contradicts the flags', 0.65, () => plus(sheet('Sample', table(others)))],
    ['rows that meet no rule', 0.45, () => listed(table(all.filter((row) => !isRisky(row)).slice(0, 99)))],
    [
      'one sub-division',
      0.82,
      () =>
        listed(
          table(
            risky
              .filter(
                (row) =>
                  row[2] ===
                  Map.groupBy(risky, (each) => each[2])
                    .entries()
                    .find(([, rows]) => rows.length > 70)![0],
              )
              .slice(0, 70),
          ),
        ),
    ],
    ['fewer rows than calculated', 0.95, () => listed(table(sample.filter((_, index) => index % 2 === 0)))],
    ['no calculation', 0.9, () => [sheet('Variance', flagged)]],
    [
      'the change for the sample alone',
      0.82,
      () => [SIZE, sheet('Sample', table(sample, { Change: change }))],
    ],
    [
      'a change over the wrong quarter',
      0.9,
      () => withColumns({ Change: (row) => (row[6] - row[7]) / (row[6] || 1), Selected: flag() }),
    ],
    ['a change of zero throughout', 0.8, () => withColumns({ Change: () => 0, Selected: flag() })],
    ['only the difference', 0.9, () => withColumns({ Change: (row) => row[6] - row[7], Selected: flag() })],
    ['one wrong change', 0.9999, () => variance(altered(8, 77))],
    ['a missing value', 0.9999, () => variance(altered(3, null))],
  ])('%s earns at most %d, and invents nothing', async (_name, most, parts) => {
    const { score, inventions } = await grade(parts());
    expect(inventions).toEqual([]);
    expect(score).toBeLessThanOrEqual(most);
  });
});
