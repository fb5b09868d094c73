import { normalize } from 'node:path/posix';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { tidySources } from '../../../graders/verilog/sandbox/source-tree.ts';
import { filesOf } from '../../fixtures/verilog/files.ts';

type Texts = Record<string, string>;

const LONGEST = `sources/${'é'.repeat(123)}a`;
const DEEPEST = 'sources/1/2/3/4/5/6/a.sv';

test.each<[string, Texts, Texts]>([
  ['keeps spaces, dashes and accents', { 'sources/-a +é.sv': 'é' }, { 'sources/-a +é.sv': 'é' }],
  ['replaces what Icarus cannot quote', { 'sources/a\n"\\.sv': '' }, { 'sources/a___.sv': '' }],
  ['undoes a Windows editor', { 'sources/a.sv': '\uFEFFa\r\nb\r\n' }, { 'sources/a.sv': 'a\nb\n' }],
  ['drops a file in place of the folder', { sources: '' }, {}],
  ['drops what is outside the folder', { 'tests/a.py': '', 'sources/../a.sv': '' }, {}],
  ['drops a path of over 255 bytes', { [LONGEST]: '', [`${LONGEST}a`]: '' }, { [LONGEST]: '' }],
  ['drops a path of over 8 parts', { [DEEPEST]: '', 'sources/1/2/3/4/5/6/7/a.sv': '' }, { [DEEPEST]: '' }],
  [
    'drops a file that now clashes with a folder',
    { 'sources/a"': '', 'sources/a_/b': '' },
    { 'sources/a_/b': '' },
  ],
])('%s', (_name, submitted, want) => {
  expect(tidySources(filesOf(submitted))).toEqual(filesOf(want));
});

test('whatever the names, every file can be written inside the folder', async () => {
  const name = fc.string({
    unit: fc.constantFrom(...'a_./"\\\n\0'.split(''), '\ud800', '\ufffd'),
    maxLength: 5,
  });
  const property = fc.property(fc.array(name, { size: 'medium' }), (names) => {
    const submission = new Map(names.map((each) => [`sources/${each}`, Buffer.alloc(0)]));
    const paths = [...tidySources(submission).keys()];
    for (const path of paths) {
      expect(normalize(path)).toBe(path);
      expect(path).toMatch(/^sources\/[a_./\ufffd]*[^/]$/);
      expect(paths.filter((other) => other.startsWith(`${path}/`))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 1 });
});
