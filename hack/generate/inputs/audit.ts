// A made-up bank's risk indicators for two quarters. Integer arithmetic keeps them the same on every machine.
// It stands in for a GDPval task's input: the same names, columns, size and untidiness, and none of the data.
import ExcelJS from 'exceljs';
import { type Random, seededRandom } from '../../../graders/random.ts';
import { type Generated, workbookBytes } from './bytes.ts';

const FOLDER = 'tasks/acct-afc-audit-sampling/visible/reference_files';

const HEADINGS = [
  'No',
  'Division',
  'Sub-Division',
  'Country',
  'Legal Entity',
  'KRIs',
  'Q3 2024 KRI',
  'Q2 2024 KRI',
];
const WIDTHS = [6, 16, 22, 16, 30, 36, 20, 20];

/** 1,516 rows in all. */
const UNITS: readonly [division: string, subDivision: string, rows: number][] = [
  ['Commercial Bank', 'Term Lending', 251],
  ['Commercial Bank', 'Aviation Finance', 236],
  ['Commercial Bank', 'Custody', 203],
  ['Commercial Bank', 'Export Credit', 117],
  ['Commercial Bank', 'Cash Clearing', 31],
  ['Consumer Bank', 'Americas', 71],
  ['Consumer Bank', 'Asia', 66],
  ['Consumer Bank', 'MEA', 37],
  ['Securities', 'Rates', 158],
  ['Securities', 'FX & Commodities', 84],
  ['Securities', 'Advisory', 62],
  ['Securities', 'Brokerage', 45],
  ['WM', 'Wealth Management', 155],
];

const COUNTRIES = (
  'Argentina,Bahrain,Canada,Cayman Islands,Chile,Colombia,Denmark,Egypt,Finland,Germany,Ghana,HK,Ireland,Kenya,Mexico,' +
  'Morocco,New Zealand,Norway,Pakistan,Peru,Philippines,Qatar,Romania,Sweden,Thailand,UAE,UK,USA,Vietnam'
).split(',');

/** How many digits a value may have, and how often in 100 both quarters are zero. */
const INDICATORS: readonly [name: string, digits: number, idle: number][] = [
  ['Total customers', 5, 2],
  ['Net revenue', 9, 2],
  ['Customers rated high', 3, 15],
  ['Customers rated medium', 3, 8],
  ['Customers rated low', 4, 8],
  ['Products launched', 1, 55],
  ['Sanctions alerts upheld', 1, 85],
  ['Overdue suspicious activity reports', 1, 85],
  ['Payments - count', 6, 8],
  ['Payments - amount', 13, 8],
  ['Cash deposits - count', 5, 12],
  ['Cash deposits - amount', 11, 12],
  ['Customers in public office', 2, 20],
  ['Accounts with lapsed due diligence', 3, 20],
  ['Embargoed payments stopped - count', 2, 60],
  ['Embargoed payments stopped - amount', 7, 60],
  ['Shell company accounts', 2, 40],
];

async function population(): Promise<Buffer> {
  const random = seededRandom(2024);
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet('Sheet1');
  sheet.columns = WIDTHS.map((width) => ({ width }));
  sheet.addRow(HEADINGS).font = { bold: true };
  let office = 0;
  for (const [division, subDivision, rows] of UNITS) {
    for (let left = rows; left > 0; office++) {
      const country = COUNTRIES[(office * 7) % COUNTRIES.length] ?? '';
      // One entity's name is cut short, as happens in such extracts.
      const entity = `Example Bank ${country === 'Norway' ? '' : country}`;
      const reported = INDICATORS.slice(
        0,
        Math.min(left, random(5) === 0 ? INDICATORS.length : 8 + random(5)),
      );
      for (const [name, digits, idle] of reported) {
        const [q3, q2] = random(100) < idle ? [0, 0] : quarters(random, digits);
        const sign = name === 'Net revenue' && random(25) === 0 ? -1 : 1;
        sheet.addRow([sheet.rowCount, division, subDivision, country, entity, name, sign * q3, q2]);
      }
      left -= reported.length;
    }
  }
  sheet.autoFilter = `A1:H${sheet.rowCount}`;
  return workbookBytes(workbook);
}

function quarters(random: Random, mostDigits: number): [q3: number, q2: number] {
  let q2 = 1 + random(9);
  for (let digits = mostDigits - random(3); digits > 1; digits--) q2 = q2 * 10 + random(10);
  const kind = random(100);
  if (kind < 3) return [q2, 0];
  if (kind < 10) return [0, q2];
  const perMille = kind < 40 ? 300 + random(2200) : 860 + random(280);
  return [Math.round((q2 / 1000) * perMille), q2];
}

export async function auditInputs(): Promise<Generated> {
  return new Map([[`${FOLDER}/Population v2.xlsx`, await population()]]);
}
