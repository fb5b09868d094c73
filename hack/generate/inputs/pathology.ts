// A month's pathology requests for 30 made-up patients, and the practice's logo.
// It stands in for a GDPval task's input: the same names, columns, size and untidiness, and none of the data.
import ExcelJS from 'exceljs';
import { PDFDocument, rgb, StandardFonts } from 'pdf-lib';
import { seededRandom } from '../../../graders/random.ts';
import { type Generated, workbookBytes } from './bytes.ts';

const FOLDER = 'tasks/medsec-pathology-forms/visible/reference_files';

const HEADINGS = [
  'Lab Name ',
  'Patient ID ',
  'Patient First Name ',
  'Patient Last Name ',
  'Date Of Birth ',
  'Pathology Accession #',
  'Request Sent Date ',
];
const LABS = [
  ...Array<string>(11).fill('Testvale Pathology'),
  ...Array<string>(10).fill('Mockridge Pathology'),
  ...Array<string>(9).fill('Exampleton Pathology '),
];
// There are fewer names than patients, so that no name alone tells who is meant.
const FIRST_NAMES = 'Alfa Bravo Delta Echo Foxtrot Golf Hotel Kilo Lima Quebec Tango Uniform Zulu'.split(' ');
const LAST_NAMES = 'Testcase Placeholder Mockname Dummyrow Fictive Standin Madeup'.split(' ');
const REQUEST_DAYS = [2, 9, 16, 23, 30];

async function orderList(): Promise<Buffer> {
  const random = seededRandom(2025);
  const untidy = (text = ''): string => (random(2) === 0 ? `${text} ` : text);
  const workbook = new ExcelJS.Workbook();
  const sheet = workbook.addWorksheet('Sheet 1 - July 2025 - Bulk Form');
  sheet.columns = [{ width: 2 }, ...HEADINGS.map(() => ({ width: 24 }))];
  sheet.mergeCells('B2:H2');
  sheet.getCell('B2').value = 'July 2025 - requests awaiting a bulk form (replies to: office@example.com)';
  sheet.addRow([null, ...HEADINGS]).font = { bold: true };

  const labs = [...LABS];
  let born = new Date(0);
  for (const index of LABS.keys()) {
    // Two patients share a birth date.
    if (index !== 12) born = new Date(Date.UTC(1948 + random(56), random(12), 1 + random(28)));
    const row = sheet.addRow([
      null,
      labs.splice(random(labs.length), 1)[0],
      700_000 + ((index * 11) % LABS.length) * 100 + random(100),
      untidy(FIRST_NAMES[(index * 5) % FIRST_NAMES.length]),
      untidy(LAST_NAMES[Math.floor(index / 3) % LAST_NAMES.length]),
      born,
      `${String.fromCharCode(65 + random(26))}${String(index * 33 + random(33)).padStart(3, '0')}`,
      new Date(Date.UTC(2025, 6, REQUEST_DAYS[Math.floor(index / 6)])),
    ]);
    row.getCell('F').numFmt = 'mm/dd/yyyy';
    row.getCell('H').numFmt = 'mm-dd-yy';
  }
  return workbookBytes(workbook);
}

async function logo(): Promise<Buffer> {
  const document = await PDFDocument.create({ updateMetadata: false });
  const font = await document.embedFont(StandardFonts.HelveticaBold);
  const page = document.addPage([460, 154]);
  const color = rgb(0.12, 0.31, 0.47);
  page.drawCircle({ x: 58, y: 77, size: 26, borderColor: color, borderWidth: 9 });
  page.drawText('EXAMPLE ONCOLOGY', { x: 104, y: 66, size: 30, font, color });
  return Buffer.from(await document.save({ useObjectStreams: false }));
}

export async function pathologyInputs(): Promise<Generated> {
  return new Map([
    [`${FOLDER}/July 2025 - Bulk Form Needed.xlsx`, await orderList()],
    [`${FOLDER}/REACH LOGO.pdf`, await logo()],
  ]);
}
