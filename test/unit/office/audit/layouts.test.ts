import { describe, expect, test } from '@jest/globals';
import type { Part } from '../../../../graders/office/document.ts';
import { sheet } from '../../../support/gdpval.ts';
import { change, pick, populations, SIZE } from './populations.ts';

describe.each(populations)('on the $kind population', (population) => {
  const {
    source,
    head,
    all,
    grade,
    risky,
    sample,
    others,
    moving,
    table,
    flag,
    flagged,
    unflagged,
    variance,
    withColumns,
    listed,
    plus,
    renamed,
    numbered,
    divisions,
  } = population;

  test.each<[string, () => Part[]]>([
    ['a flag on the variance tab', () => variance(flagged)],
    ['blank rows', () => variance(flagged.flatMap((row, index) => (index % 7 ? [row] : [row, []])))],
    ['spacer columns', () => variance(flagged.map((row) => row.toSpliced(8, 0, null).toSpliced(1, 0, null)))],
    [
      'bands over the header',
      () => variance([[...Array(6).fill('Item'), 'Reported', 'Reported', 'Audit', 'Audit'], ...flagged]),
    ],
    [
      'a key above the header',
      () =>
        variance([
          ['Selected', 'Yes', 'In the sample'],
          ['Selected', 'No', 'Not in it'],
          ['Rows', 1516],
          ...flagged,
        ]),
    ],
    [
      'a remark under the header',
      () =>
        variance(
          flagged.toSpliced(1, 0, [
            '(source)',
            ...Array(5).fill('as reported'),
            'units',
            'units',
            '%',
            '1 = yes',
          ]),
        ),
    ],
    [
      'a calculation above the sample',
      () => listed([['Confidence', '90%'], ['Sample size', 68], [], ...table(sample)]),
    ],
    [
      'subtotals that name a KRI',
      () => listed([...table(sample), [null, ...moving.slice(1, 3), 'All', null, moving[5], 1, 2]]),
    ],
    [
      'padded ids',
      () =>
        variance(
          flagged.map((row, index) => (index ? row.with(0, `KRI-${String(row[0]).padStart(4, '0')}`) : row)),
        ),
    ],
    [
      'a tab for each division',
      () => [
        SIZE,
        unflagged,
        ...divisions.map(([name]) => sheet(`Sample ${name}`, table(sample.filter((row) => row[1] === name)))),
      ],
    ],
    [
      'large values to the nearest thousand',
      () =>
        listed(
          table(sample.map((row) => (row[6] > 1e6 ? row.with(6, Math.round(row[6] / 1000) * 1000) : row))),
        ),
    ],
    [
      'numbered notes under the sample',
      () =>
        plus(sheet('Sample', [...table(sample), [], ['Notes'], [1, 'Zero is n/a'], [2, 'Not yet tested']])),
    ],
    [
      "line numbers under No, and the population's under any heading",
      () => listed(numbered('No', renamed(['Population record'], table(sample)))),
    ],
    [
      'reserves under the sample',
      () => plus(sheet('Sample', [...table(sample), [], ['Reserve rows'], ...table(others.slice(0, 5))])),
    ],
    ['a note on exclusions over the sample', () => listed([['Excluded: none'], ...table(sample)])],
    ['a separate sample tab', () => listed(table(sample))],
    ['both', () => plus(sheet('Selected sample', table(sample, { Reason: () => 'Zero in Q3' })))],
    [
      'a title, and offset columns',
      () => variance([['Variance by No'], [], ...flagged.map((row) => [null, ...row])]),
    ],
    ['reversed columns', () => variance(flagged.map((row) => row.toReversed()))],
    [
      'everything as text',
      () =>
        variance(
          flagged.map((row) => row.map((cell) => cell.toLocaleString('en-US', { maximumFractionDigits: 4 }))),
        ),
    ],
    [
      'plain new headings',
      () =>
        variance(
          renamed([
            'Source ID',
            'Business',
            'Business line',
            'Location',
            'Entity',
            'Measure',
            'This period',
            'Last period',
          ]),
        ),
    ],
    [
      'a two-row header',
      () =>
        variance([
          [...head.slice(0, 6), 'KRI', 'KRI', 'Change', 'Sample'],
          [...head.slice(0, 6), 'Q3', 'Q2', '%', 'flag'],
          ...flagged.slice(1),
        ]),
    ],
    ...(
      [
        ['Yes', 'No'],
        ['Y', 'N'],
        ['X', null],
        [true, false],
        ['Selected', 'Not selected'],
        ['✓', '–'],
        ['Yes - by risk', ''],
      ] as const
    ).map(([yes, no]): [string, () => Part[]] => [
      `flags of ${yes} and ${no}`,
      () => withColumns({ Change: change, 'In sample?': flag(yes, no) }),
    ]),
    [
      'a flag headed only "Flag"',
      () => withColumns({ Change: change, 'Risk flag': flag(1, 0, risky), Flag: flag() }),
    ],
    [
      'risk flags beside the selection',
      () =>
        withColumns({
          Change: change,
          'High-risk country': flag('Yes', 'No', others),
          'Q3 zero': (row) => Number(row[6] === 0),
          'Eligible for sample': flag(1, 0, risky),
          Flag: flag(1, 0, risky),
          Selected: flag(),
          'Selection reason': flag('Risk', 'Low'),
        }),
    ],
    [
      'risk flags, and a sample tab',
      () => [
        ...withColumns({ Change: change, Flag: flag(1, 0, risky) }),
        sheet('Audit sample', table(sample)),
      ],
    ],
    [
      'a rounded percentage number',
      () =>
        withColumns({
          Var: (row) => (row[7] ? Math.round(100 * Number(change(row))) : 100),
          Selected: flag(),
        }),
    ],
    [
      'percent text, beside a difference and a magnitude',
      () =>
        withColumns({
          Difference: (row) => row[6] - row[7],
          Size: (row) => Math.abs(Number(change(row))) || 0,
          QoQ: (row) => (row[7] ? `${(100 * Number(change(row))).toFixed(1)}%` : 'New'),
          Selected: flag(),
        }),
    ],
    [
      'a variance tab of ids and changes',
      () => [...variance(flagged.map(pick([0, 8]))), sheet('Sample', table(sample))],
    ],
    [
      'a sample tab of ids and reasons',
      () => listed([['No', 'Why'], ...sample.map((row) => [row[0], 'Risk'])]),
    ],
    ['a sample tab with line numbers', () => listed(numbered('Sample No', table(sample)))],
    ['line numbers headed No', () => listed(numbered('No', renamed(['Population No'], table(sample))))],
    ['a sample tab with another name', () => listed(table(sample), 'Items for fieldwork')],
    ['the population on a tab named Sample', () => [SIZE, sheet('Sample', flagged)]],
    [
      'a sample in sections',
      () =>
        listed(
          divisions.flatMap(([name]) => [
            [name],
            ...table(sample.filter((row) => row[1] === name)),
            [null, `${name} total`, null, null, null, null, 5, 6],
            [],
          ]),
        ),
    ],
    [
      'totals, notes and a signature',
      () =>
        listed([
          ...table(sample),
          [78, 'Total', null, null, null, null, 1, 2],
          [78, 'rows selected'],
          [],
          ['Prepared by:', '____', 'Date:', '____'],
          ['Note 1', 'Q2 of zero is n/a'],
        ]),
    ],
    [
      'a summary under the sample',
      () =>
        listed([
          ...table(sample),
          [],
          ['#', 'Division', 'Q3', 'Q2'],
          ...divisions.map(([name], index) => [index + 1, name, 7, 8]),
        ]),
    ],
    [
      'a summary beside the sample',
      () =>
        listed(
          table(sample).map((row, index) => [
            ...row,
            null,
            ...([['Division', 'Sampled'], ...divisions.map(([name]) => [name, 0])][index] ?? []),
          ]),
        ),
    ],
    [
      'counts headed No',
      () =>
        plus(
          sheet('Sample summary', [
            ['Division', 'No', 'Q3', 'Q2'],
            ...divisions.map(([name, rows]) => [name, rows.length, 7, 8]),
            [],
            ['Metric', 'Number'],
            ['Rows', 1516],
            ['Sum', 99_999],
          ]),
        ),
    ],
    [
      'numbered totals by KRI',
      () =>
        plus(
          sheet('By KRI', [
            ['#', 'KRI', 'Q3', 'Q2'],
            ...[...new Set(all.map((row) => row[5]))].map((kri, index) => [index + 1, kri, 777, 888]),
          ]),
        ),
    ],
    [
      'a flag whose heading explains it',
      () =>
        withColumns({
          Change: change,
          'Risk flag': flag(1, 0, risky),
          'Selected (1 = yes, 0 = not selected)': flag(),
        }),
    ],
    [
      'a flag that gives the reason',
      () =>
        withColumns({ Change: change, 'Risk flag': flag(1, 0, risky), Selected: flag('High risk', null) }),
    ],
    [
      'numbered steps',
      () =>
        plus(
          sheet('Sampling method', [
            ['No', 'Step'],
            [1, 'Rank'],
            [2, 'Cover'],
            [3, 'Fill'],
          ]),
        ),
    ],
    [
      'a copy of the source, top movers and reserves',
      () => [
        ...listed(table(sample)),
        sheet('Data', source, true),
        sheet('Top movers', table(others)),
        sheet('Reserve sample', table(others)),
      ],
    ],
    [
      'names spelled out',
      () =>
        variance(
          flagged.map((row) =>
            row.map(
              (cell) =>
                ({
                  UK: 'United Kingdom',
                  UAE: 'United Arab Emirates',
                  HK: 'Hong Kong',
                  AM: 'Asset Management',
                })[cell as string] ?? cell,
            ),
          ),
        ),
    ],
    [
      'a calculation in a sentence',
      () => [
        sheet('Calc', [['At 90% confidence and 10% tolerable error, n = ln(0.1) / ln(0.9) = 22.']]),
        sheet('Variance', flagged),
      ],
    ],
    [
      'a calculation across columns',
      () => [
        sheet('Calc', [
          ['Confidence (%)', 'Margin of error (%)', 'Sample size'],
          [90, 10, 65],
        ]),
        sheet('Variance', flagged),
      ],
    ],
  ])('full marks for %s', async (_name, parts) => {
    expect(await grade(parts())).toMatchObject({ score: 1, faults: [], inventions: [] });
  });
});
