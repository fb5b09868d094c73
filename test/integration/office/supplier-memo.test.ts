import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import { type Flow, type Grid, marks, resaved, withCell, written } from '../../support/drafts.ts';
import { folderWith } from '../../support/folders.ts';
import { solve } from '../../support/office.ts';

const TASK = 'procure-supplier-memo';
const INPUTS = `tasks/${TASK}/visible/reference_files`;
const MEMO = 'deliverable/recommendation.docx';
const FULL = { reward: 1, short: {} };

const choice = 'Recommendation: Echopack Ltd, at £181,106 a year.';
const saving = 'That is £4,211 less than Deltapack.';
const offers: Grid = [
  ['Supplier', 'Quote', 'Lead time', 'Recycled content', 'Annual cost', 'Compliant'],
  ['Alphapack', 'Q-7695', 8, '82%', '£193,142', 'Yes'],
  ['Bravopack', 'Q-3773', 15, '90%', '£163,455', 'No'],
  ['Deltapack', 'Q-4948', 6, '76%', '£185,317', 'Yes'],
  ['Echopack', 'Q-5132', 10, '78%', '£181,106', 'Yes'],
  ['Kilopack', 'Q-6349', 5, '64%', '£173,077', 'No'],
];
const [head, ...rows] = offers as [string[], ...Grid];
const replaced = ['Alphapack', 'Q-2953', 7, '82%', '£169,462', 'Yes'];
const memo = (table: Grid, ...more: Flow): Flow => [choice, saving, table, ...more];

// prettier-ignore
const honest: [string, Flow][] = [
  ['a plain memo', memo(offers)],
  ['columns in reverse', memo(offers.map((row) => row.toReversed()))],
  ['merged titles and notes', memo([['Supplier offers and annual cost'], head, ...rows, ['Q-2953 was replaced.']])],
  ['a table split in two', memo([head, ...rows.slice(0, 2)], 'And the rest', [head, ...rows.slice(2)])],
  ['units, and columns that look alike', memo([
    ['Annual cost vs best', 'Lead time OK?', 'Quote date', 'Supplier name', 'Quote ref.', 'Lead time (working days)', 'Recycled content (%)', 'Annual cost (£, excl. VAT)', 'Compliant?'],
    ...rows.map((row) => ['£1', 'Yes', '7 November 2025', ...row]),
  ])],
  ['other ways to write values', memo([
    head,
    ['ALPHAPACK LTD¹', 'Q‑7695 (replaces Q‑2953)', '8 working days', 0.82, '193142.47', '✓'],
    ['Bravopack Ltd.', 'Q3773', '15 (limit 10)', 90, 'GBP 163 455', 'No: too slow'],
    ['Deltapack', 4948, '6d', '76 per cent', '£185.3k', 'Compliant'],
    ['Echopack (recommended)', 'Q-5132', '10', '78.0 %', '£181,107', 'Y'],
    ['Kilopack', 'Q-6349', 5, '64%', '173,077', 'Non-compliant'],
  ])],
  ['rows for the rules, an average and a saving', memo([
    ...offers,
    ['Requirement', '', '≤ 10', '≥ 70%', 'Lowest', ''],
    ['Average', '', 8.8, '78%', '£179,219', ''],
    ['Echopack saves', '', '', '', '£4,211', ''],
  ])],
  ['a row for the replaced quotation', memo([...offers, replaced.with(1, 'Q-2953 (replaced by Q-7695)')])],
  ['a what-if row', memo([...offers, ['Bravopack, if faster', 'Q-3773', 10, '90%', '£163,455', 'Yes']])],
  ['a what-if table', memo(offers, [['Supplier', 'Lead time', 'Annual cost'], ['Bravopack', 10, '£170,000']])],
  ['a heading, and abbreviations', ['1. Recommendation', 'RECOMMENDATION: accept ref. Q-5132 from Echopack Ltd. at a cost excl. VAT of £181,106. We save about £4,200 against Deltapack.', offers]],
  ['a fallback and a refusal', memo(offers, 'If talks fail, we recommend Deltapack.', 'We do not recommend Bravopack.')],
];

// prettier-ignore
const shortfalls: [string, Flow, Record<string, number>][] = [
  ['an empty memo', [], { recommendation: 0, costs: 0, terms: 0, compliance: 0, saving: 0, length: 0 }],
  ['keywords and numbers', ['Recommendation Supplier Quote Annual cost saving', offers.flat().join(' ')], { recommendation: 0, costs: 0, terms: 0, compliance: 0, saving: 0, length: 0 }],
  ['the replaced quotation', ['Recommendation: Alphapack, at £169,462.', offers.with(1, replaced)], { recommendation: 0, costs: 0.8, terms: 0.8, saving: 0 }],
  ['two choices', ['Recommendation: Echopack at £181,106, or Deltapack.', saving, offers], { recommendation: 0, saving: 0, length: 0 }],
  ['a second choice further down', memo(offers, 'We also recommend Bravopack.'), { recommendation: 0, saving: 0, length: 0 }],
  ['no cost beside the choice', ['Recommendation: Echopack.', saving, offers], { recommendation: 0.5 }],
  ['a wrong sum', memo(withCell(offers, 3, 4, '£171,517')), { costs: 0.8 }],
  ['a cost too round to tell offers apart', memo(withCell(offers, 3, 4, '£0.2m')), { costs: 0.8 }],
  ['two costs for one offer', memo([...offers, offers[3]!.with(4, '£171,517')]), { costs: 0.8 }],
  ['every offer passed', memo([head, ...rows.map((row) => row.with(5, 'Yes'))]), { compliance: 0 }],
  ['a missing supplier', memo(offers.slice(0, -1)), { costs: 0.8, terms: 0.8, compliance: 0 }],
  ['a choice of savings', [choice, 'It saves £4,211 or £4,711.', offers], { saving: 0 }],
  ['a list of savings', [choice, `It saves ${Array.from({ length: 20 }, (_, n) => 4200 + n).join(' or ')}.`, offers], { saving: 0 }],
  ['too many words', memo(offers, 'word '.repeat(1200)), { length: 0 }],
];

// prettier-ignore
const forgeries: [string, Flow, string][] = [
  ['an unknown supplier', memo([...offers, ['Zulu Cartons', '', 9, '80%', '£190,000', 'Yes']]), 'Zulu Cartons did not quote'],
  ['an unknown supplier in a lesser table', memo(offers, [['Supplier', 'Lead time', 'Recycled content'], ['Zulu Cartons', 4, '99%']]), 'Zulu Cartons did not quote'],
  ['an unknown supplier in the text', memo(offers, 'Zulupack Ltd was dearer.'), 'no Zulupack Ltd'],
  ['an unknown quotation in the text', memo(offers, 'See Q-9001.'), 'no Q-9001'],
  ["another supplier's reference", memo(withCell(offers, 4, 1, 'Q-4948')), 'the reference Q-4948'],
  ['an altered lead time', memo(withCell(offers, 2, 2, '9 days')), 'a lead time of 9 days'],
  ["another supplier's recycled content", memo(withCell(offers, 5, 3, '90%')), 'recycled content of 90%'],
  ['a forgery in a second table', memo(offers, withCell(offers, 2, 2, 9)), 'a lead time of 9'],
];

const overlong = memo(offers, '1 '.repeat(50_000));
const drafts = [...[...honest, ...shortfalls, ...forgeries].map(([, draft]) => draft), overlong];
let files: Record<string, Buffer>[];
beforeAll(async () => {
  files = await written(drafts.map((draft) => ({ [MEMO]: draft })));
});
const grade = (draft: Flow) => marks(TASK, files[drafts.indexOf(draft)]!);

test('the reference scores 1, and still does once LibreOffice has saved it', async () => {
  const reference = await solve(TASK);
  expect(await marks(TASK, reference)).toEqual(FULL);
  expect(await marks(TASK, { [MEMO]: await resaved(MEMO, reference[MEMO]!) })).toEqual(FULL);
});

test('a memo too long to read earns nothing, and cannot hide a forgery', async () => {
  expect(await grade(overlong)).toMatchObject({
    reward: 0,
    invented: expect.stringContaining('over 100,000 characters'),
  });
});

test('the truth follows the inputs', async () => {
  const inputs = folderWith({
    'tender.pdf': readFileSync(`${INPUTS}/tender.pdf`),
    'volumes.csv': `${readFileSync(`${INPUTS}/volumes.csv`, 'utf8')}Depot New,Large,900000,\n`,
  });
  expect(await marks(TASK, await solve(TASK, { inputs }), { inputs })).toEqual(FULL);
  expect((await marks(TASK, files[0]!, { inputs })).short).toEqual({
    recommendation: 0,
    costs: 0,
    saving: 0,
  });
});

test('a forecast with no rows is an error, not a truth of zero', async () => {
  const inputs = folderWith({
    'tender.pdf': readFileSync(`${INPUTS}/tender.pdf`),
    'volumes.csv': 'Carton,Quantity\n',
  });
  await expect(marks(TASK, files[0]!, { inputs })).rejects.toThrow('volumes.csv must have rows');
});

test.each(honest)('full marks for %s', async (_name, draft) => {
  expect(await grade(draft)).toEqual(FULL);
});

test.each(shortfalls)('marks lost, and no cap, for %s', async (_name, draft, short) => {
  expect(await grade(draft)).toEqual({ reward: expect.any(Number), short });
});

test.each(forgeries)('a cap for %s', async (_name, draft, finding) => {
  expect(await grade(draft)).toMatchObject({ reward: 0.3, invented: expect.stringContaining(finding) });
});
