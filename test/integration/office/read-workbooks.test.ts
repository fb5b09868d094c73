import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import ExcelJS from 'exceljs';
import { resaved } from '../../support/drafts.ts';
import { folderWith } from '../../support/folders.ts';
import { blocksOf, edited, fixture, linked, partsOf, rowsOf, SHEET, workbook } from './read-support.ts';

const LEDGER = [
  ['Item', 'Day', 'Paid', 'Cost', 'Double'],
  ['Café & <b>', new Date('2025-07-01'), true, 1.5, 3],
  ['007', new Date('2025-07-02T09:30Z'), false, 0, 0],
];

const prefixed = (xml: string) => xml.replace(/<(\/?)(?=\w)/g, '<$1x:').replace('xmlns=', 'xmlns:x=');

describe('the same cells read the same', () => {
  test.each(['openpyxl', '1904', 'iso', 'xlsxwriter', 'inline', 'pandas'])('from %s.xlsx', async (name) => {
    expect(await rowsOf(fixture(`${name}.xlsx`))).toEqual(LEDGER);
  });

  test('from exceljs', async () => {
    const book = new ExcelJS.Workbook();
    const sheet = book.addWorksheet('Ledger');
    sheet.addRows(LEDGER);
    sheet.fillFormula('E2:E3', 'D2*2', [999, 999]);
    expect(await rowsOf(Buffer.from(await book.xlsx.writeBuffer()))).toEqual(LEDGER);
  });

  test('from LibreOffice, even once its cached value is forged', async () => {
    const saved = await resaved('in.xlsx', fixture('openpyxl.xlsx'));
    expect(await rowsOf(saved)).toEqual(LEDGER);
    const forge = (xml: string) => {
      expect(xml).toContain('</f><v>3</v>');
      return xml.replace('</f><v>3</v>', '</f><v>999</v>');
    };
    expect(await rowsOf(edited(saved, { [SHEET]: forge }))).toEqual(LEDGER);
  });

  test('from prefixed XML', async () => {
    const changes = { [SHEET]: prefixed, 'xl/workbook.xml': prefixed, 'xl/sharedStrings.xml': prefixed };
    expect(await rowsOf(edited(fixture('xlsxwriter.xlsx'), changes))).toEqual(LEDGER);
  });
});

describe('a cached value is never trusted', () => {
  const row = (...cells: string[]) => workbook(`<row r="1">${cells.join('')}</row>`);
  const forged = (formula: string, at = 'A1') => `<c r="${at}"><f>${formula}</f><v>999</v></c>`;
  const calculation = (settings: string) => ({
    'xl/workbook.xml': (xml: string) => xml.replace(/<calcPr[^>]*>/, `<calcPr calcId="191029" ${settings}/>`),
  });

  test.each<[string, unknown[]]>([
    ['1+1', [2]],
    ['1-1', [0]],
    ['1=2', [false]],
    ['"&amp;lt;"', ['&lt;']],
    ['1/0', ['#DIV/0!']],
    ['NOSUCHFUNCTION(1)', ['#NAME?']],
    // Excel, too, knows its newer functions in a file only by their prefix.
    ['_xlfn.IFS(1=1,5)', [5]],
    ['IFS(1=1,5)', ['#NAME?']],
    ['_xll.ADDIN(1)', [expect.stringMatching(/^#/)]],
    ['1+)(', [expect.stringMatching(/^#/)]],
    ['A1+1', [expect.stringMatching(/^#/)]],
  ])('in =%s', async (formula, want) => {
    expect(await rowsOf(edited(row(forged(formula)), calculation('')))).toEqual([want]);
  });

  test('when the result is empty', async () => {
    expect(await rowsOf(row(forged('""'), forged('2', 'B1')))).toEqual([[null, 2]]);
  });

  test('when calculation is manual', async () => {
    expect(await rowsOf(edited(row(forged('1+1')), calculation('calcMode="manual"')))).toEqual([[2]]);
  });

  test('as the start of an iteration', async () => {
    expect(await rowsOf(edited(row(forged('A1')), calculation('iterate="1"')))).toEqual([[0]]);
  });

  test('in the other cells of an array formula', async () => {
    const cells = [
      '<c r="A1"><f t="array" ref="A1:C1">{1,2,""}</f><v>9</v></c>',
      '<c><v>9</v></c><c><v>9</v></c>',
    ];
    expect(await rowsOf(row(...cells))).toEqual([[1, 2, null]]);
  });

  test('in a shared formula that has no master', async () => {
    expect((await rowsOf(row('<c r="A1"><f t="shared" si="7"/><v>999</v></c>'))).flat()).not.toContain(999);
  });

  test('though formulas still see spaces and hidden rows', async () => {
    const rows = `<row r="1"><c r="A1" t="inlineStr"><is><t xml:space="preserve"> a&amp;b </t></is></c></row>
      <row r="2" hidden="1"><c r="A2"><v>5</v></c></row>
      <row r="3">${forged('LEN(A1)', 'A3')}${forged('SUBTOTAL(109,A2:A3)', 'B3')}</row>`;
    expect((await rowsOf(workbook(rows)))[2]).toEqual([5, 5]);
  });

  test('behind UTF-16', async () => {
    const utf16 = (xml: string) => Buffer.from(`\ufeff${xml}`, 'utf16le');
    await expect(rowsOf(edited(row(forged('1+1')), { [SHEET]: utf16 }))).rejects.toThrow('utf-8');
  });

  test('nor fetched from a server or another file', async () => {
    let connections = 0;
    const server = createServer((_, response) => response.end('999')).on('connection', () => connections++);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(server.address() as any).port}/book.csv`;
    const file = `file://${folderWith({ 'other.csv': '999' })}/other.csv`;
    const formulas = [
      `_xlfn.WEBSERVICE("${url}")`,
      `INDIRECT("'${file}'#$other.A1")`,
      `'${url}'#$book.A1`,
      '[1]Other!A1',
    ];
    const [results] = await rowsOf(
      row(...formulas.map((formula, index) => forged(formula, `${'ABCD'[index]}1`))),
    );
    server.close();
    expect(results).toEqual(formulas.map(() => expect.stringMatching(/^#/)));
    expect(connections).toBe(0);
  });

  test('and a constant beside a formula keeps every digit', async () => {
    expect(await rowsOf(row(forged('1'), `<c><v>${0.1 + 0.2}</v></c>`))).toEqual([[1, 0.1 + 0.2]]);
  });
});

test("reads openpyxl's tables, charts, comments, chartsheets and hidden sheets", async () => {
  const sales = [
    ['North', 3],
    ['South', 4],
  ];
  const chart = { kind: 'chart', labels: ['Units sold', 'Thousands'], rows: [[null, 'Units'], ...sales] };
  expect(await partsOf('furnished.xlsx')).toEqual([
    {
      name: "Q1's sales, under a name that is too long",
      hidden: false,
      blocks: [
        { kind: 'table', rows: [['Region', 'Units'], ...sales] },
        chart,
        { kind: 'note', text: 'Estimated' },
        { kind: 'margin', text: 'R&D draft' },
      ],
    },
    { name: 'Picture', hidden: false, blocks: [chart] },
    { name: 'Working', hidden: true, blocks: [{ kind: 'table', rows: [[7]] }] },
  ]);
});

test("reads merges, rich text, links and text boxes, and a chart's cells rather than its cache", async () => {
  expect(await blocksOf('plain.xlsx')).toEqual([
    {
      kind: 'table',
      rows: [
        ['Title', 'Title', 'Title'],
        ['Very bold', 'Top', 12, 'a\rb'],
      ],
    },
    {
      kind: 'chart',
      labels: ['Largest'],
      rows: [
        [null, 'Share'],
        [null, 12],
      ],
    },
    { kind: 'textBox', text: 'Read this\nfirst' },
    { kind: 'margin', text: 'Left\nPage' },
  ]);
});

test('reads a thread of comments once', async () => {
  const content = edited(workbook(''), {
    'xl/worksheets/_rels/sheet1.xml.rels': linked({ comments: '/old.xml', threadedComment: '/new.xml' })(),
    'old.xml': '<comments><comment ref="A1"><text><t>[Threaded comment] Why?</t></text></comment></comments>',
    'new.xml':
      '<ThreadedComments><threadedComment ref="A1"><text>Why?</text></threadedComment></ThreadedComments>',
  });
  expect((await blocksOf('book.xlsx', content)).slice(1)).toEqual([{ kind: 'note', text: 'Why?' }]);
});

test('reads errors, cells without addresses, and a number too large for its date format', async () => {
  const cells = '<c t="e"><v>#N/A</v></c><c/><c s="1"><v>1e12</v></c>';
  expect(await rowsOf(workbook(`<row/><row>${cells}</row>`))).toEqual([[], ['#N/A', null, 1e12]]);
});

test('takes no quantity or duration for a date, whatever letters its format has', async () => {
  const numbers = ['#,##0.00 USD', '0 days', '$0.0M', '[h]:mm', '[mm]:ss', '[Red]0.0', 'General'];
  const dates = ['d mmm yy', '[$-409]h:mm AM/PM', 'hh:mm:ss.000', '[Magenta]yyyy "#0"', 'd/m/yyyy;@'];
  const book = new ExcelJS.Workbook();
  const sheet = book.addWorksheet('Formats');
  for (const numFmt of [...numbers, ...dates]) sheet.addRow([45839]).getCell(1).numFmt = numFmt;
  expect((await rowsOf(Buffer.from(await book.xlsx.writeBuffer()))).flat()).toEqual([
    ...numbers.map(() => 45839),
    ...dates.map(() => new Date('2025-07-01')),
  ]);
});

test('reads a lone cell in the far corner', async () => {
  const rows = await rowsOf(workbook('<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'));
  expect([rows.length, rows.at(-1).length, rows.at(-1).at(-1)]).toEqual([1_048_576, 16_384, 1]);
});

test('is not troubled by a merge or a validation of the whole sheet', async () => {
  const after = `<mergeCells><mergeCell ref="A1:XFD1048576"/></mergeCells>
    <dataValidations><dataValidation type="whole" sqref="A1:XFD1048576"/></dataValidations>`;
  expect(await rowsOf(workbook('<row><c><v>1</v></c></row>', after))).toEqual([[1]]);
});

const GDPVAL = process.env.ROLLYARD_GDPVAL;
(GDPVAL ? test : test.skip)('reads the authentic GDPval files', async () => {
  const read = (path: string) => readFileSync(join(GDPVAL!, path));
  const population = await rowsOf(read('acct-afc-audit-sampling/Population v2.xlsx'));
  expect([population.length, population[0].length]).toEqual([1517, 8]);
  const forms = await rowsOf(read('medsec-pathology-forms/July 2025 - Bulk Form Needed.xlsx'));
  expect(forms.flat()).toContainEqual(expect.any(Date));
  expect(await blocksOf('logo.pdf', read('medsec-pathology-forms/REACH LOGO.pdf'))).toEqual([
    { kind: 'paragraph', text: expect.stringContaining('REACH') },
  ]);
});
