import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll } from '@jest/globals';
import { execaSync } from 'execa';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { readDocument, stopReaders } from '../../../graders/office/sandbox/read/index.ts';
import { folderWith } from '../../support/folders.ts';
import { PYTHON } from '../../support/office.ts';

afterAll(stopReaders);

let folder: string | undefined;

/** A file that read-fixtures.py writes. */
export function fixture(name: string) {
  if (!folder) {
    folder = folderWith();
    execaSync(PYTHON, ['-W', 'ignore', resolve('test/integration/office/read-fixtures.py')], { cwd: folder });
  }
  return readFileSync(join(folder, name));
}

export async function partsOf(name: string, content: Buffer = fixture(name)) {
  return (await readDocument(name, content)).parts;
}

export async function blocksOf(name: string, content?: Buffer) {
  return (await partsOf(name, content))[0]!.blocks;
}

export async function rowsOf(content: Buffer) {
  return ((await blocksOf('book.xlsx', content))[0] as any).rows;
}

type Change = string | Uint8Array | ((xml: string) => string | Uint8Array);

/** A zip with some entries added, replaced or rewritten. None is compressed, which under jest is slow. */
export function edited(zip: Buffer | undefined, changes: Record<string, Change>) {
  const entries = zip ? unzipSync(zip) : {};
  for (const [name, change] of Object.entries(changes)) {
    entries[name] = Buffer.from(typeof change === 'function' ? change(strFromU8(entries[name]!)) : change);
  }
  return Buffer.from(zipSync(entries, { level: 0 }));
}

/** A small workbook that unpacks to more than this many bytes. */
export function padded(bytes: number) {
  const file = join(folderWith({ zip: fixture('plain.xlsx') }), 'zip');
  const script = `
from zipfile import ZIP_DEFLATED, ZipFile
with ZipFile(input(), 'a', ZIP_DEFLATED) as book:
    book.writestr('padding.bin', bytes(${bytes}))`;
  execaSync(PYTHON, ['-c', script], { input: file });
  return readFileSync(file);
}

const OFFICE = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const MAIN = 'http://schemas.openxmlformats.org/spreadsheetml/2006/main';

/** Relationships from types to targets, added to those that `xml` has. Each one's id is its type. */
export const linked =
  (targets: Record<string, string>) =>
  (
    xml = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>',
  ) => {
    const links = Object.entries(targets).map(
      ([type, target]) => `<Relationship Id="${type}" Type="${OFFICE}/${type}" Target="${target}"/>`,
    );
    return xml.replace('</Relationships>', `${links.join('')}$&`);
  };

export const SHEET = 'xl/worksheets/sheet1.xml';

/** A workbook whose one sheet has these rows, and then this XML. */
export function workbook(rows: string, after = '') {
  const sheet = `<worksheet xmlns="${MAIN}"><sheetData>${rows}</sheetData>${after}</worksheet>`;
  return edited(fixture('xlsxwriter.xlsx'), { [SHEET]: sheet });
}
