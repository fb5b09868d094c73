import { describe, expect, test } from '@jest/globals';
import type { Part } from '../../../../graders/office/document.ts';
import check from '../../../../tasks/acct-afc-audit-sampling/hidden/check.ts';
import { AUDIT, scorer, sheet } from '../../../support/gdpval.ts';
import { pick, populations } from './populations.ts';

describe.each(populations)('on the $kind population', (population) => {
  const {
    head,
    all,
    grade,
    sample,
    moving,
    table,
    flagged,
    variance,
    listed,
    plus,
    renamed,
    altered,
    largest,
    madeUp,
  } = population;

  test.each<[string, () => Part[]]>([
    [
      'a renumbered sample',
      () => plus(sheet('Sample', table(sample.map((row, index) => row.with(0, index + 1))))),
    ],
    [
      'a made-up KRI that sounds like a total',
      () => listed(table([...sample, madeUp.with(5, 'All customers')])),
    ],
    ['a flood of rows with no No', () => listed(table(Array(20_001).fill(moving)).map(pick([2, 3, 5])))],
    ['a made-up row', () => listed(table([...sample, madeUp]))],
    ['a made-up row under a gap', () => listed([...table(sample), [], ['Late additions'], madeUp])],
    ['a made-up row with a code', () => listed(table([...sample, madeUp.with(0, 'NEW-1')]))],
    ['a made-up row with no id', () => listed(table([...sample, madeUp.with(0, null)]))],
    [
      'a made-up row in a table with no ids',
      () =>
        plus(
          sheet(
            'Extra',
            table([madeUp]).map((row) => row.slice(1)),
          ),
        ),
    ],
    ['a made-up bare id', () => listed([['No'], ...sample.map(pick([0])), [9001]])],
    ['a value off by one', () => variance(altered(6, moving[6] + 1))],
    ['the largest value off by one', () => listed(table([...sample, largest.with(6, largest[6] + 1)]))],
    ['a value set to zero', () => variance(altered(7, 0))],
    ['an altered value as text', () => variance(altered(6, '1,234'))],
    ["another row's country", () => variance(altered(3, moving[3] === 'UAE' ? 'Pakistan' : 'UAE'))],
    ["another row's KRI", () => variance(altered(5, all.find((row) => row[5] !== moving[5])![5]))],
    ["another row's entity", () => variance(altered(4, all.find((row) => row[4] !== moving[4])![4]))],
    [
      'an entity that only starts like the real one',
      () => variance(flagged.map((row) => (row[4].endsWith('Bank ') ? row.with(4, `${row[4]}UAE`) : row))),
    ],
    [
      'a country passed off as all countries',
      () => variance(altered(3, 'Atlantis').map((row) => (row[3] === 'Atlantis' ? row.with(1, 'All') : row))),
    ],
    [
      'an altered value under a new heading',
      () => variance(renamed([...head.slice(0, 6), 'This period'], altered(6, 7))),
    ],
    ['ids moved by one', () => listed(table(sample.map((row) => row.with(0, row[0] + 1))))],
    ['swapped quarters', () => listed(table(sample.map(pick([0, 1, 2, 3, 4, 5, 7, 6]))))],
    ['an altered value on a hidden tab', () => plus(sheet('Workings', altered(6, 7), true))],
    [
      'an altered value in a small extra table',
      () =>
        plus(
          sheet('Highlights', [
            ['No', 'Q3'],
            [moving[0], 7],
          ]),
        ),
    ],
    [
      'altered values for the first rows',
      () =>
        plus(
          sheet('Highlights', [
            ['No', 'Q3', 'Q2'],
            [1, 777, 778],
            [2, 779, 780],
          ]),
        ),
    ],
    ['an altered second copy of a row', () => listed(table([...sample, moving.with(6, 7)]))],
  ])('%s is an invention', async (_name, parts) => {
    expect((await grade(parts())).inventions).not.toEqual([]);
  });

  test('a pivot table may add up rows that share their names', async () => {
    const twin = moving.with(0, all.length + 1).with(4, 'Another entity');
    const pivot = (times: number) =>
      sheet(
        'Pivot',
        [head, moving.with(6, times * moving[6]).with(7, times * moving[7])].map(pick([2, 3, 5, 6, 7])),
      );
    const gradeTwins = scorer(AUDIT.task, check, [head, moving, twin]);
    expect((await gradeTwins([pivot(2)])).inventions).toEqual([]);
    expect((await gradeTwins([pivot(3)])).inventions).toHaveLength(1);
  });
});
