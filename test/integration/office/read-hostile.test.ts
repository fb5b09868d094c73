import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { unzipSync } from 'fflate';
import { readDocument, readDocuments, stopReaders } from '../../../graders/office/sandbox/read/index.ts';
import { libreOffice } from '../../../graders/office/sandbox/read/libreoffice.ts';
import { WORK_LIMIT_MS } from '../../../graders/office/sandbox/read/limits.ts';
import { parse, parser } from '../../../graders/office/sandbox/read/parser.ts';
import { launch } from '../../../graders/office/sandbox/read/processes.ts';
import { Resident } from '../../../graders/office/sandbox/read/resident.ts';
import { Unreadable } from '../../../graders/office/sandbox/read/unreadable.ts';
import { place, spliced, splices } from '../../support/damage.ts';
import { edited, fixture, padded, rowsOf, SHEET, workbook } from './read-support.ts';

const failureOf = (name: string, content: Buffer) =>
  readDocument(name, content).then(
    () => undefined,
    (error) => error,
  );
const sum = () => workbook('<row><c><f>1+1</f></c></row>');

let madeBomb: Buffer | undefined;
const bomb = () => (madeBomb ??= padded(129 * 2 ** 20));

function declaringOneByte(zip: Buffer) {
  const liar = Buffer.from(zip);
  liar.writeUInt32LE(1, liar.lastIndexOf('PK\x01\x02') + 24);
  return liar;
}

test.each<[string, string, () => Buffer, string]>([
  ['an empty file', 'a.xlsx', () => Buffer.alloc(0), 'not a valid xlsx'],
  ['half a file', 'a.docx', () => fixture('memo.docx').subarray(0, 9000), 'not a valid docx'],
  ['text named xlsx', 'a.xlsx', () => Buffer.from('a,b\n1,2\n'), 'not a valid xlsx'],
  ['a document named xlsx', 'a.xlsx', () => fixture('memo.docx'), 'it holds no workbook'],
  ['a workbook named pptx', 'a.pptx', () => fixture('plain.xlsx'), 'it holds no presentation'],
  ['a workbook named pdf', 'a.pdf', () => fixture('plain.xlsx'), 'not a valid pdf'],
  ['a workbook named csv', 'a.csv', () => fixture('plain.xlsx'), 'not a valid csv'],
  ['an unknown type', 'a.exe', () => Buffer.from('x'), 'its type is not one of'],
  ['an encrypted workbook', 'a.xlsx', () => Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'encrypted'],
  ['an encrypted pdf', 'a.pdf', () => fixture('locked.pdf'), 'encrypted'],
  ['broken XML', 'a.xlsx', () => workbook('<row>'), 'not a valid xlsx'],
  [
    'an entity',
    'a.xlsx',
    () => edited(sum(), { [SHEET]: '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>' }),
    'undefined entity',
  ],
  [
    'endless nesting',
    'a.xlsx',
    () => workbook('', '<a>'.repeat(1e5) + '</a>'.repeat(1e5)),
    'not a valid xlsx',
  ],
  [
    'a table cell of endless width',
    'a.docx',
    () =>
      edited(fixture('memo.docx'), {
        'word/document.xml': (xml) => xml.replace('gridSpan w:val="2', '$&e12'),
      }),
    'more than 1,000,000 cells',
  ],
  ['an oversized file', 'a.txt', () => Buffer.alloc(51 * 2 ** 20), 'more than 52,428,800 bytes'],
  ['a zip bomb', 'a.xlsx', bomb, 'bytes when unpacked'],
  ['a zip bomb that lies about its size', 'a.xlsx', () => declaringOneByte(bomb()), 'bytes when unpacked'],
  [
    'too many entries',
    'a.docx',
    () => edited(undefined, Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [index, '']))),
    'more than 10,000 zip entries',
  ],
  [
    'too many cells',
    'a.xlsx',
    () =>
      workbook(
        Array.from({ length: 62 }, (_, row) => `<row><c r="XFD${row + 1}"><v>1</v></c></row>`).join(''),
      ),
    'more than 1,000,000 cells',
  ],
  [
    'too many rows',
    'a.xlsx',
    () => workbook('<row r="2097153"><c><v>1</v></c></row>'),
    'more than 2,097,152 rows',
  ],
  [
    'too many sheets',
    'a.xlsx',
    () =>
      edited(sum(), { 'xl/workbook.xml': (xml) => xml.replace(/<sheet [^>]*>/, (tab) => tab.repeat(2001)) }),
    'more than 2,000 pages, slides or sheets',
  ],
  [
    'one long text, repeated',
    'a.xlsx',
    () => workbook(`<row><c t="str"><v>${'x'.repeat(30_000)}</v></c></row>`, '<mergeCell ref="A1:A1000"/>'),
    'more than 20,000,000 characters',
  ],
  [
    'a formula that fills memory',
    'a.xlsx',
    () => workbook('<row><c r="A1"><f t="array" ref="A1:Z1000000">1</f></c></row>'),
    'LibreOffice',
  ],
])('%s is unreadable, and the next file is not', async (_, name, content, cause) => {
  const failure = await failureOf(name, content());
  expect(failure).toBeInstanceOf(Unreadable);
  expect(failure.message).toContain(cause);
  expect(await rowsOf(sum())).toEqual([[2]]);
});

const ample = { ownSeconds: Infinity, deadline: Infinity };
const forever = () => new Promise<never>(() => {});

describe.each([
  ['the parser', parser],
  ['LibreOffice', libreOffice],
])('%s', (name, resident) => {
  test('is replaced when it dies on a file', async () => {
    const dying = resident.run(ample, ({ child }) => (child.kill('SIGKILL'), forever()));
    await expect(dying).rejects.toThrow(new Unreadable(`${name} crashed or ran out of memory on it`));
    expect(await rowsOf(sum())).toEqual([[2]]);
  });

  test('is replaced when it blocks', async () => {
    const blocked = resident.run({ ...ample, ownSeconds: 0.1 }, forever);
    await expect(blocked).rejects.toThrow(new Unreadable(`${name} takes too long over it`));
    expect(await rowsOf(sum())).toEqual([[2]]);
  });
});

describe('whose fault', () => {
  const spinning = async (home: string, life: AbortSignal) => launch(['yes'], home, life);

  test("using up its time on a core is the file's", async () => {
    const overrun = new Resident('it', spinning).run({ ...ample, ownSeconds: 0.1 }, forever);
    await expect(overrun).rejects.toBeInstanceOf(Unreadable);
  });

  test("getting too little of a core by the deadline is the node's", async () => {
    const starved = new Resident('it', spinning).run({ ownSeconds: 20, deadline: 0 }, forever);
    await expect(starved).rejects.toThrow('The node is too busy');
    await expect(starved).rejects.not.toBeInstanceOf(Unreadable);
  });

  test("files that together pass the deadline are the node's, before the sandbox seems to hang", async () => {
    const clock = jest.spyOn(performance, 'now').mockReturnValue(0);
    function* files() {
      yield ['a.txt', Buffer.from('A')];
      clock.mockReturnValue(WORK_LIMIT_MS + 1);
      yield ['b.csv', Buffer.from('1,2\n'.repeat(200_000))];
    }
    const read = readDocuments(files() as any).finally(() => clock.mockRestore());
    await expect(read.then(() => 'read')).rejects.toThrow('The node is too busy');
  });

  test("files that together use up their time are the files', so none can reach the deadline by itself", async () => {
    const resident = new Resident('it', spinning);
    const allowance = { ...ample, ownSeconds: 0.2 };
    const readMany = async () => {
      for (let file = 0; file < 200; file++) await resident.run(allowance, () => sleep(100));
    };
    await expect(readMany()).rejects.toBeInstanceOf(Unreadable);
  });

  test("an error of the disk's is not the file's", async () => {
    const lost = parse({ format: 'txt', file: '/nowhere' }, ample);
    await expect(lost).rejects.toThrow('ENOENT');
    await expect(lost).rejects.not.toBeInstanceOf(Unreadable);
  });

  test("a start that fails from before the file came is nobody's", async () => {
    const upset = Promise.withResolvers<never>();
    const starts = [() => upset.promise, spinning];
    const resident = new Resident('it', (home, life) => starts.shift()!(home, life));
    resident.start().catch(() => {});
    const work = resident.run(ample, async () => 'done');
    upset.reject(new Error('EAGAIN'));
    expect(await work).toBe('done');
    await resident.stop();
  });
});

describe('without LibreOffice', () => {
  const { PATH } = process.env;
  afterEach(() => void (process.env.PATH = PATH));

  test('a plain workbook is read, and one with formulas is not blamed', async () => {
    const [plain, withFormula] = [workbook('<row><c><v>1</v></c></row>'), sum()];
    await stopReaders();
    await parser.start();
    process.env.PATH = '/nowhere';
    expect(await rowsOf(plain)).toEqual([[1]]);
    const failure = await failureOf('a.xlsx', withFormula);
    expect(failure).not.toBeInstanceOf(Unreadable);
    expect(failure.message).toContain('soffice is not on the PATH');
  });
});

describe('a damaged file is read, or is unreadable', () => {
  async function faultOver(name: string, content: Buffer) {
    const failure = await failureOf(name, content);
    return failure instanceof Unreadable ? undefined : failure;
  }

  test.each(['plain.xlsx', 'memo.docx', 'deck.pptx', 'report.pdf'])('in the bytes of %s', async (name) => {
    await fc.assert(
      fc.asyncProperty(splices, async (edits) => {
        expect(await faultOver(name, spliced(fixture(name), edits))).toBeUndefined();
      }),
      { seed: 1, numRuns: 25 },
    );
  });

  // Changing a value leaves the XML well formed, so the damage reaches further.
  test.each(['plain.xlsx', 'furnished.xlsx', 'memo.docx', 'deck.pptx'])(
    'in the values of %s',
    async (name) => {
      const parts = Object.keys(unzipSync(fixture(name))).filter((part) =>
        /(sheet\d|workbook|chart\d+|drawing\d|document|slide\d|presentation)\.xml/.test(part),
      );
      const values = fc.constantFrom('', '0', '-1', '1.5', '99999999999', 'XFD1048576', 'A:A', 'constructor');
      const changed = (xml: string, at: number, value: string) => {
        const found = [...xml.matchAll(/(?<==")[^"]*|(?<=>)[^<]+/g)];
        const { index, 0: old } = found[at % found.length]!;
        return xml.slice(0, index) + value + xml.slice(index + old.length);
      };
      await fc.assert(
        fc.asyncProperty(fc.constantFrom(...parts), place, values, async (part, at, value) => {
          const content = edited(fixture(name), { [part]: (xml) => changed(xml, at, value) });
          expect(await faultOver(name, content)).toBeUndefined();
        }),
        { seed: 1, numRuns: 25 },
      );
    },
  );
});
