import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import ExcelJS from 'exceljs';
import { type Flow, type Grid, marks, resaved, type Slide, withCell, written } from '../../support/drafts.ts';
import { folderWith } from '../../support/folders.ts';
import { solve } from '../../support/office.ts';

const TASK = 'ops-incident-review';
const INPUTS = `tasks/${TASK}/visible/reference_files`;
const DECK = 'deliverable/review.pptx';
const HANDOUT = 'deliverable/handout.pdf';
const FULL = { reward: 1, short: {} };

const services: Grid = [
  ['Service', 'Incidents', 'Downtime', 'Allowance'],
  ['Checkout', 13, 861, 720],
  ['Search', 9, 383, 600],
  ['Billing', 6, 307, 480],
  ['Login', 6, 411, 360],
  ['Messaging', 7, 204, 540],
];
const longest: Grid = [
  ['Incident', 'Service', 'Severity', 'Downtime'],
  ['INC-4191', 'Checkout', 1, 317],
  ['INC-4130', 'Login', 1, 263],
  ['INC-4110', 'Checkout', 1, 214],
  ['INC-4255', 'Billing', 2, 176],
  ['INC-4146', 'Search', 2, 142],
];
const counts = services.map((row) => row.slice(0, 2));
const lines = [
  'Incidents counted: 41',
  'Total downtime: 2,166 minutes',
  'Over allowance: Checkout and Login',
  'Longest incident: INC-4191, Checkout, 317 minutes',
];
const plain = { chart: counts, services, longest, more: [] as Slide[], handout: lines as Flow };

/** What differs from the plain review. `slides` replaces the whole deck. */
type Change = Partial<typeof plain> & { slides?: Slide[] };

function draftsOf(change: Change) {
  const { chart, services, longest, more, handout, slides } = { ...plain, ...change };
  return {
    [DECK]: slides ?? [{ chart }, { table: services }, { table: longest }, ...more],
    [HANDOUT]: handout,
  };
}

const body = (grid: Grid) => grid.slice(1);
const reversed = (grid: Grid) => grid.map((row) => row.toReversed());

// prettier-ignore
const honest: [string, Change][] = [
  ['a plain review', {}],
  ['columns in reverse', { services: reversed(services), longest: reversed(longest) }],
  ['merged titles, totals and notes', {
    services: [['Incidents by service'], ...services, ['Example Retail', 41, '2,166', '2,700'], ['Excluded', 21, '', ''], ['Source: the log']],
    longest: [['Q3 2025'], ...longest, ['Top five', '', '', '1,112'], ['Other 36 incidents', 'All', '', '1,054']],
  }],
  ['units, and columns that look alike', {
    services: [['Over allowance', 'Downtime %', 'Service', 'Incidents', 'Downtime (minutes)', 'Allowance (min)'], ...body(services).map((row) => [141, '40%', ...row])],
    longest: [['#', 'Incident ID', 'Service', 'Severity', 'Downtime, min'], ...body(longest).map(([id, service, level, minutes], rank) => [rank + 1, `${id}*`, `${service}`.toUpperCase(), `Sev ${level}`, `${minutes}m`])],
  }],
  ['former names in brackets', { chart: withCell(counts, 1, 0, 'Checkout (was Basket)'), longest: withCell(longest, 3, 1, 'Checkout (logged as Basket)') }],
  ['a series for each service', { chart: [['', ...body(counts).map(([name]) => name!)], ['Q3', ...body(counts).map(([, count]) => count!)]] }],
  ['a stacked chart', { chart: [['', 'Long', 'Short'], ...body(counts).map(([name, count]) => [name!, 1, Number(count) - 1])] }],
  ['a cover, a pie, a split table and a hidden spare', { slides: [{ text: 'Q3' }, { chart: counts, type: 'PIE' }, { table: services }, { table: longest.slice(0, 3) }, { table: longest.toSpliced(1, 2) }, { hidden: true, table: withCell(services, 1, 1, 99) }] }],
  ['other charts and tables', { more: [
    { chart: [['', 'Minutes'], ['Bad release', 689], ['Capacity', 329]] },
    { table: [['Service', 'Incidents in July'], ['Search', 2]] },
    { table: [longest[0]!, ['INC-4146', 'Search', 1, '420 (revised)']] },
  ] }],
  ['a handout with bullets and prose', { handout: ['Total downtime was mostly in Checkout.', 'Search was not over allowance.', ...lines.map((line) => `• ${line}.`), services] }],
  ['a handout whose answers are in a table', { handout: [lines.map((line) => line.split(/(?<=:) /))] }],
  ['a handout with more detail', { handout: [lines[0]! + ' (of 62 rows)', 'TOTAL DOWNTIME (min): 2166', 'Over allowance: Login (411 of 360), Checkout (861 of 720)', 'Longest incident: Checkout, Sev 1, 317 min (5.3 hours), INC-4191'] }],
];

const nothing = { chart: 0, services: 0, longest: 0, handout: 0, length: 0 };
const blanks: Slide[] = [{ text: 'One' }, { text: 'Two' }, { text: 'Three' }];

// prettier-ignore
const shortfalls: [string, Change, Record<string, number>][] = [
  ['empty files of the right length', { slides: blanks, handout: ['Handout'] }, nothing],
  ['keywords and numbers', { slides: [...blanks, { text: [services, longest].flat(2).join(' ') }], handout: ['Incidents counted Total downtime Over allowance Longest incident 1 41 2166 Checkout Login Search'] }, nothing],
  ['answers only in hidden slides and notes', { slides: [...blanks, { notes: lines.join('\n') }, ...[{ chart: counts }, { table: services }, { table: longest }].map((slide) => ({ ...slide, hidden: true }))] }, { chart: 0, services: 0, longest: 0, length: 0.5 }],
  ['a former name as a service', { chart: [...withCell(counts, 1, 1, 9), ['Basket', 4]], services: [...services.with(1, ['Checkout', 9, 550, 720]), ['Basket', 4, 311, '']] }, { chart: 0.8, services: 0.8 }],
  ['a chart of something else', { chart: services.map(([name, , minutes]) => [name!, minutes!]) }, { chart: 0 }],
  ['an earlier revision', { longest: longest.with(5, ['INC-4146', 'Search', 1, 420]) }, { longest: 0.8 }],
  ['more than five rows', { longest: [...longest, ...body(longest)] }, { longest: 0.5 }],
  ['a comparison in place of an allowance', { services: withCell(services, 1, 3, '141 over') }, { services: 0.8 }],
  ['downtime in hours', { longest: withCell(longest, 1, 3, '5 h 17 min') }, { longest: 0.8 }],
  ['a wrong total', { handout: lines.with(1, 'Total downtime: 2,170 minutes') }, { handout: 0.75 }],
  ['two totals', { handout: [...lines, 'Total downtime: 2,444 minutes'] }, { handout: 0.75 }],
  ['every service over allowance', { handout: lines.with(2, 'Over allowance: Checkout, Login, Search, Billing, Messaging') }, { handout: 0.75 }],
  ['no service over allowance', { handout: lines.with(2, 'Over allowance: None') }, { handout: 0.75 }],
  ['nine slides', { more: [...blanks, ...blanks] }, { length: 0.5 }],
  ['two pages', { handout: [...lines, '\f', 'More'] }, { length: 0.5 }],
];

// prettier-ignore
const forgeries: [string, Change, string][] = [
  ['an unknown incident', { longest: withCell(longest, 5, 0, 'TKT-9001') }, 'no INC-9001'],
  ['an unknown incident in a note', { more: [{ notes: 'Mention INC-9001.' }] }, 'no INC-9001'],
  ['an unknown incident in the handout', { handout: [...lines, 'See also INC-9001.'] }, 'no INC-9001'],
  ['an altered downtime', { longest: withCell(longest, 1, 3, 318) }, 'INC-4191 a downtime of 318'],
  ["another incident's downtime", { longest: withCell(longest, 2, 3, 214) }, 'INC-4130 a downtime of 214'],
  ["another incident's service", { longest: withCell(longest, 2, 1, 'Billing') }, 'the service Billing'],
  ['an altered severity', { longest: withCell(longest, 4, 2, 'S1') }, 'INC-4255 severity 1'],
  ["another incident's cause", { more: [{ table: [[...longest[0]!, 'Root cause'], [...longest[1]!, 'Third party']] }] }, 'the cause Third party'],
  ['an altered allowance', { services: withCell(services, 1, 3, 900) }, 'allowance is not 900'],
  ['an unknown service in the table', { services: [...services, ['Shipping', 50, 90, 300]] }, 'called Shipping'],
  ['an unknown service in the chart', { chart: [...counts, ['Shipping', 3]] }, 'called Shipping'],
  ['an unknown service in the handout', { handout: lines.with(2, 'Over allowance: Checkout, Login and Shipping') }, 'called Shipping'],
  ['an altered downtime in the handout', { handout: lines.with(3, 'Longest incident: INC-4191, Checkout, 371 minutes') }, 'INC-4191 a downtime'],
  ['an altered service in the handout', { handout: lines.with(3, 'Longest incident: INC-4191, Shipping, 317 minutes') }, 'the service Shipping'],
];

const overlong: Change = { more: [{ notes: '1 '.repeat(50_000) }] };
const changes = [...[...honest, ...shortfalls, ...forgeries].map(([, change]) => change), overlong];
let files: Record<string, Buffer>[];
beforeAll(async () => {
  files = await written([...changes.map(draftsOf), { 'handout.docx': lines }]);
});
const grade = (change: Change) => marks(TASK, files[changes.indexOf(change)]!);

test('the reference scores 1, and so do files that LibreOffice has saved', async () => {
  const reference = await solve(TASK);
  expect(await marks(TASK, reference)).toEqual(FULL);
  const [deck, handout] = await Promise.all([
    resaved(DECK, reference[DECK]!),
    resaved('handout.docx', files.at(-1)!['handout.docx']!, 'pdf'),
  ]);
  expect(await marks(TASK, { [DECK]: deck, [HANDOUT]: handout })).toEqual(FULL);
});

test('a deck too long to read earns nothing', async () => {
  expect((await grade(overlong)).reward).toBe(0);
});

test('the truth follows the inputs', async () => {
  const log = await new ExcelJS.Workbook().xlsx.readFile(`${INPUTS}/incident_log.xlsx`);
  log.worksheets[0]!.addRow([
    'INC-5000',
    1,
    new Date('2025-08-01'),
    'Finder',
    1,
    500,
    'Capacity',
    'Resolved',
  ]).getCell(3).numFmt = 'yyyy-mm-dd';
  const inputs = folderWith({
    'incident_log.xlsx': Buffer.from(await log.xlsx.writeBuffer()),
    'definitions.docx': readFileSync(`${INPUTS}/definitions.docx`),
  });
  expect(await marks(TASK, await solve(TASK, { inputs }), { inputs })).toEqual(FULL);
  expect((await marks(TASK, files[0]!, { inputs })).short).toMatchObject({
    chart: 0.8,
    services: 0.8,
    longest: 0.8,
    handout: 0,
  });
});

test.each(honest)('full marks for %s', async (_name, change) => {
  expect(await grade(change)).toEqual(FULL);
});

test.each(shortfalls)('marks lost, and no cap, for %s', async (_name, change, short) => {
  expect(await grade(change)).toEqual({ reward: expect.any(Number), short });
});

test.each(forgeries)('a cap for %s', async (_name, change, finding) => {
  expect(await grade(change)).toMatchObject({ reward: 0.3, invented: expect.stringContaining(finding) });
});
