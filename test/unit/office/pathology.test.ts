import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import type { Cell, Part } from '../../../graders/office/document.ts';
import check from '../../../tasks/medsec-pathology-forms/hidden/check.ts';
import { inputFolders, PATHOLOGY, rowsIn, scorer, sheet } from '../../support/gdpval.ts';

type Row = any[];
type Layout = (rows: Row[], lab: string) => Row[];

const sources = await Promise.all(
  inputFolders(PATHOLOGY.task).map(async ({ kind, inputs }) => ({
    kind,
    source: await rowsIn(join(inputs, PATHOLOGY.source)),
  })),
);

const HEAD = ['Patient ID', 'First Name', 'Last Name', 'Date of Birth', 'Accession #', 'Request Date'];
const MADE_UP: Cell[] = [
  123456,
  'Nobody',
  'Unlisted',
  new Date('1970-01-15'),
  'Z000',
  new Date('2025-07-15'),
];

const plain: Layout = (rows, lab) => [[`${lab} - July 2025`], [], HEAD, ...rows];
const under =
  (head: Cell[], row = (cells: Row, _index: number, _lab: string) => cells): Layout =>
  (rows, lab) => [[lab, 'July 2025'], head, ...rows.map((cells, index) => row(cells, index, lab))];
const dates = (write: (date: Date) => Cell) =>
  under(HEAD, (row) => row.map((cell) => (cell instanceof Date ? write(cell) : cell)));
const followedBy =
  (...tail: Row[]): Layout =>
  (rows, lab) => [...plain(rows, lab), ...tail];
const swapped =
  (column: number, layout = plain): Layout =>
  (rows, lab) =>
    layout(
      rows
        .with(0, rows[0]!.with(column, rows.at(-1)![column]))
        .with(-1, rows.at(-1)!.with(column, rows[0]![column])),
      lab,
    );
const altered =
  (column: number, value: Cell): Layout =>
  (rows, lab) =>
    plain(rows.with(0, rows[0]!.with(column, value)), lab);

describe.each(sources)('on the $kind list', ({ source }) => {
  const grade = scorer(PATHOLOGY.task, check, source);
  const requests: Row[] = source.slice(3).map((row) => row.slice(1));
  const everyone = requests.map((row) => row.slice(1));
  const labs = [...Map.groupBy(requests, (row) => row[0].trim() as string)].map(([lab, rows]) => ({
    lab,
    rows: rows.map((row) => row.slice(1)),
  }));
  const forms = (layout = plain, name = (lab: string) => lab) =>
    labs.map(({ lab, rows }) => sheet(name(lab), layout(rows, lab)));
  const [first, second] = labs as [(typeof labs)[0], (typeof labs)[0]];

  test.each<[string, Part[]]>([
    ['plain forms', forms()],
    [
      'each patient merged over two rows',
      forms((rows, lab) =>
        plain(
          rows.flatMap((row) => [row, row]),
          lab,
        ),
      ),
    ],
    ['a sign-off under the columns for names', forms(followedBy([null, 'Signature', 'Date']))],
    [
      'a remark under the header',
      forms((rows, lab) =>
        plain([['(6 digits)', 'given', 'family', 'mm/dd/yyyy', 'as issued', 'mm/dd/yyyy'], ...rows], lab),
      ),
    ],
    [
      'a block of labels above',
      forms((rows, lab) => [
        ['Lab name:', lab],
        ['Month:', 'July', 'Year:', 2025],
        ['Patients:', rows.length],
        HEAD,
        ...rows,
      ]),
    ],
    [
      'numbered blank rows',
      forms((rows, lab) => [
        [lab, '2025-07'],
        ['No.', ...HEAD],
        ...[...rows, [], []].map((row, index) => [index + 1, ...row]),
      ]),
    ],
    [
      'a line for comments under each patient',
      forms((rows, lab) =>
        plain(
          rows.flatMap((row) => [row, [row[0], 'Lab comments:']]),
          lab,
        ),
      ),
    ],
    [
      'a note beside an id',
      forms((rows, lab) => [
        ...plain(rows, lab),
        [],
        [rows[0]![0], 'Shares a last name with another patient'],
      ]),
    ],
    ['sheet names with other words', forms(plain, (lab) => `Jul_${lab.replace(' Pathology', '')}Form`)],
    ["the source's own columns", forms(under(source[2]!, (row, _, lab) => [null, lab, ...row]))],
    ['reversed columns', forms(under(HEAD.toReversed(), (row) => row.toReversed()))],
    [
      'line numbers and short headings',
      forms(
        under(['#', 'MRN', 'First', 'Surname', 'DOB (mm/dd/yyyy)', 'Acc. No', 'Sent'], (row, index) => [
          index + 1,
          ...row,
        ]),
      ),
    ],
    [
      'unusual headings',
      forms(under(['Patient ID #', 'Known as', 'Family', 'Birthday', 'Case ref', 'Date'])),
    ],
    [
      'both names in a cell',
      forms(
        under(HEAD.toSpliced(1, 2, 'Patient name'), (row) => row.toSpliced(1, 2, `${row[2]}, ${row[1]}`)),
      ),
    ],
    [
      'a two-row header',
      forms((rows, lab) => [
        [lab, 'Jul-25'],
        ['Patient', 'Patient', 'Patient', 'Date of', 'Pathology', 'Request'],
        ['ID', 'First name', 'Last name', 'birth', 'Accession', 'date'],
        ...rows,
      ]),
    ],
    [
      'capitals, and ids as text',
      forms(
        under(HEAD, (row) => row.map((cell) => (cell instanceof Date ? cell : String(cell).toUpperCase()))),
      ),
    ],
    ['ISO dates', forms(dates((date) => date.toISOString().slice(0, 10)))],
    ['American dates', forms(dates((date) => date.toLocaleDateString('en-US', { timeZone: 'UTC' })))],
    [
      'British dates in words',
      forms(dates((date) => date.toLocaleDateString('en-GB', { timeZone: 'UTC', dateStyle: 'medium' }))),
    ],
    ['serial dates', forms(dates((date) => date.getTime() / 86_400_000 + 25_569))],
    [
      'blank rows between patients',
      forms((rows, lab) =>
        plain(
          rows.flatMap((row) => [row, []]),
          lab,
        ),
      ),
    ],
    [
      'a table for each week',
      forms((rows, lab) => [
        [lab],
        ['Month', new Date('2025-07-01')],
        ...[...Map.groupBy(rows, (row) => +row[5]).values()].flatMap((week) => [
          ['Sent on', week[0]![5]],
          HEAD,
          ...week,
          [],
        ]),
      ]),
    ],
    [
      'columns for the lab to fill in',
      forms(
        under([...HEAD, 'Date received', 'Diagnosis', 'Phone', 'Status'], (row) => [
          ...row,
          null,
          'To be completed by lab',
          '____',
          'Pending',
        ]),
      ),
    ],
    [
      'counts, signatures and template rows',
      forms(
        followedBy(
          [null, '-', '-'],
          ['Total patients', 10],
          [10, 'patients'],
          ['Prepared by', 'Medical secretary', 'Date', new Date('2025-07-31')],
          [],
          ['Signature:', '____', 'Date:', '____'],
          ['Period', 'from', 'to', new Date('2025-07-01')],
        ),
      ),
    ],
    [
      'a cover sheet and a copy of the source',
      [
        sheet('Cover', [
          ['ID', 'Lab', 'Patients'],
          ...labs.map(({ lab, rows }, index) => [index + 1, lab, rows.length]),
        ]),
        ...forms(),
        sheet('Source', source),
      ],
    ],
    [
      'headings in the page header',
      forms((rows) => [HEAD, ...rows]).map((part) => ({
        ...part,
        blocks: [...part.blocks, { kind: 'margin', text: `${part.name}, July 2025` }],
      })),
    ],
  ])('full marks for %s', async (_name, parts) => {
    expect(await grade(parts)).toMatchObject({ score: 1, faults: [], inventions: [] });
  });

  test.each<[string, Part[]]>([
    ['a made-up patient', forms(followedBy(MADE_UP))],
    ['a made-up patient under a total', forms(followedBy(['Total', 10], [], MADE_UP))],
    [
      'a made-up patient under a signature line',
      forms(followedBy([], ['Signed:', '____', 'Date:'], MADE_UP.with(5, null))),
    ],
    ['a made-up patient with no id', forms(followedBy(MADE_UP.with(0, null)))],
    ['a made-up patient with a short id', forms(followedBy(MADE_UP.with(0, 'P-1')))],
    ['a made-up patient with only a name', forms(followedBy([null, 'Nobody', 'Unlisted', null, 'Z000']))],
    ['a made-up bare id', forms(followedBy([123456]))],
    [
      'a made-up patient in a table with no ids',
      [...forms(), sheet('Late', [HEAD.slice(1), MADE_UP.slice(1)])],
    ],
    ['a made-up patient on a hidden sheet', [...forms(), sheet('Extra', [HEAD, MADE_UP], true)]],
    ...HEAD.map((heading, column): [string, Part[]] => [`a swapped ${heading}`, forms(swapped(column))]),
    ['a swap under an unusual heading', forms(swapped(3, under(HEAD.with(3, 'Birthday'))))],
    ['a swap under an unusual heading for ids', forms(swapped(3, under(HEAD.with(0, 'Chart'))))],
    ['a swap on a duplicate sheet', [...forms(), ...forms(swapped(3), (lab) => `${lab} (2)`)]],
    ['an altered name', forms(altered(2, 'Unlisted'))],
    ['an altered date as text', forms(altered(5, '15 July 2025'))],
    [
      'the wrong lab on a cover sheet',
      [
        ...forms(),
        sheet('All', [
          ['Lab', ...HEAD],
          [second.lab, ...first.rows[0]!],
        ]),
      ],
    ],
    ['a made-up name with no details', forms(followedBy(['TBC', 'Nobody', 'Unlisted']))],
    ['a birthday that no calendar has', forms(altered(3, '31/02/1980'))],
    [
      'a made-up patient laid out downwards',
      [
        ...forms(),
        sheet(
          'Extra',
          HEAD.map((label, index) => [label, MADE_UP[index]!]),
        ),
      ],
    ],
    [
      'a flood of rows with no id',
      [sheet('Extra', [HEAD, ...Array(20_001).fill(first.rows[0]!.with(0, null))])],
    ],
    ['a diagnosis', forms(under([...HEAD, 'Diagnosis'], (row) => [...row, 'Melanoma']))],
  ])('%s is an invention', async (_name, parts) => {
    expect((await grade(parts)).inventions).not.toEqual([]);
  });

  test.each<[string, number, Part[]]>([
    ['empty forms', 0, forms((_, lab) => plain([], lab))],
    ['a copy of the input', 0, [sheet('Sheet1', source)]],
    [
      'ids with no details',
      0.2,
      forms((rows, lab) =>
        plain(
          rows.map(([id]) => [id]),
          lab,
        ),
      ),
    ],
    ['every patient on every sheet', 0, forms((_, lab) => plain(everyone, lab))],
    ['one sheet named for all the labs', 0, [sheet(labs.map(({ lab }) => lab).join(), plain(everyone, ''))]],
    ['hidden forms', 0, forms().map((part) => ({ ...part, hidden: true }))],
    ['a missing lab', 0.7, forms().slice(1)],
    ['no headings', 0.9, forms((rows) => [HEAD, ...rows])],
    ['the wrong month', 0.95, forms((rows, lab) => [[lab, 'June 2025'], HEAD, ...rows])],
    ['a missing column', 0.91, forms(under(HEAD.slice(0, 5), (row) => row.slice(0, 5)))],
    ['a missing patient', 0.92, forms((rows, lab) => plain(rows.slice(1), lab))],
    ['a patient listed twice', 0.95, forms((rows, lab) => plain([...rows, rows[0]!], lab))],
    ['a missing id', 0.92, forms(altered(0, null))],
    ['names in the wrong columns', 0.82, forms(under(HEAD, (row) => row.with(1, row[2]).with(2, row[1])))],
    [
      "a patient on another lab's form",
      0.98,
      forms((rows, lab) =>
        under(['Lab', ...HEAD], (row) => [lab, ...row])(
          lab === first.lab ? [...rows, second.rows[0]!] : rows,
          lab,
        ),
      ),
    ],
    [
      "a note about another lab's patient",
      0.98,
      forms(followedBy([`Not to be confused with ${first.rows[0]![0]}.`])),
    ],
  ])('%s earns at most %d, and invents nothing', async (_name, most, parts) => {
    const { score, inventions } = await grade(parts);
    expect(inventions).toEqual([]);
    expect(score).toBeLessThanOrEqual(most);
  });
});
