import { symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { inlineContent } from '../../../operator/api/task.ts';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { taskManifest } from '../../../operator/tasks/manifest.ts';
import { vet } from '../../../operator/tasks/vet.ts';
import { folderWith } from '../../support/folders.ts';

const SETTINGS =
  'version: 1\nenvironment: verilog\nprompt: |\n  Count.\n  Twice.\ngrader:\n  name: verilog\n';

async function specsIn(files: Record<string, string | Buffer>): Promise<any[]> {
  const folders = readTaskFolders(folderWith(files));
  return Promise.all(
    folders.map(
      async (folder) => (await taskManifest(folder, 'lab', async ({ path }) => `stored ${path}`)).spec,
    ),
  );
}

test('text stays readable, bytes stay whole, and large files go to the store', async () => {
  const files = {
    'a/visible/é 1.dat': '\uFEFFtext\r\n',
    'a/visible/bytes': Buffer.from([0xff]),
    'a/hidden/big': 'x'.repeat(40_000),
  };
  expect(await specsIn({ 'a/task.yaml': SETTINGS, ...files })).toMatchObject([
    {
      visible: [
        { path: 'bytes', base64: '/w==' },
        { path: 'é 1.dat', text: '\uFEFFtext\r\n' },
      ],
      hidden: [{ path: 'big', stored: { digest: 'stored big', size: 40_000 } }],
      solution: [],
    },
  ]);
});

test('a file may take 256 MiB, and no byte more', async () => {
  const root = folderWith({ 'a/task.yaml': SETTINGS, 'a/visible/large': '' });
  truncateSync(join(root, 'a/visible/large'), 2 ** 28);
  expect(readTaskFolders(root)).toHaveLength(1);
  truncateSync(join(root, 'a/visible/large'), 2 ** 28 + 1);
  expect(() => readTaskFolders(root)).toThrow(/large takes .* the limit is 256 MiB/);
});

test('a folder may have 1,000 files, and no more', async () => {
  const files = Array.from({ length: 1000 }, (_, index) => [`a/hidden/${index}`, '']);
  const root = folderWith({ 'a/task.yaml': SETTINGS, ...Object.fromEntries(files) });
  expect(readTaskFolders(root)).toHaveLength(1);
  writeFileSync(join(root, 'a/hidden/more'), '');
  expect(() => readTaskFolders(root)).toThrow('hidden has 1001 files, and the limit is 1000');
});

test('many small files do not outgrow the Task', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 100 }, (_, index) => [`a/visible/${index}`, 'x'.repeat(30_000)]),
  );
  expect(JSON.stringify(await specsIn({ 'a/task.yaml': SETTINGS, ...files })).length).toBeLessThan(200_000);
});

test.each([
  ['a BOM', `\uFEFF${SETTINGS}`],
  ['CRLF', SETTINGS.replaceAll('\n', '\r\n')],
  ['a title and empty rows', `# My task\n\n---\n${SETTINGS}\n\n`],
])('task.yaml with %s reads as a clean one', async (_name, text) => {
  expect(await specsIn({ 'a/task.yaml': text })).toEqual(await specsIn({ 'a/task.yaml': SETTINGS }));
});

test('a folder that extends another inherits what it does not replace', async () => {
  const [, hints] = await specsIn({
    'a/task.yaml': SETTINGS,
    'a/visible/kept': 'kept',
    'a/visible/replaced': 'old',
    'b/task.yaml': 'extends: ../a\npromptSuffix: Hint.\n',
    'b/visible/replaced': 'new',
  });
  expect(hints).toMatchObject({
    environment: 'verilog',
    prompt: 'Count.\nTwice.\n\nHint.',
    visible: [{ text: 'kept' }, { text: 'new' }],
  });
});

test.each<[Record<string, string | Buffer>, RegExp]>([
  [{ 'a/task.yaml': `${SETTINGS}timeout: 5\n` }, /a\/task.yaml:8: timeout: unknown field/],
  [{ 'a/task.yaml': `${SETTINGS}  optons: {}\n` }, /task.yaml:8: grader.optons: unknown field/],
  [{ 'a/task.yaml': `${SETTINGS}timeoutSeconds: soon\n` }, /task.yaml:8: timeoutSeconds: .*number/],
  [{ 'a/task.yaml': `${SETTINGS}prompt: again\n` }, /task.yaml:8: .*unique/],
  [{ 'a/task.yaml': SETTINGS.replace('version: 1', 'version: 2') }, /task.yaml:1: version/],
  [{ 'a/task.yaml': 'environment: verilog\n' }, /prompt is missing/],
  [{ 'a/task.yaml': '' }, /task.yaml:1: .*expected object/],
  [{ 'a/task.yaml': 'extends: ../a\n' }, /circle/],
  ...['/etc', '../../b', '../..', '..\\..', '../.', 'b', '../b/../../c'].map(
    (path): [Record<string, string | Buffer>, RegExp] => [
      { 'a/task.yaml': `extends: ${path}\n` },
      /^\S+task.yaml:1: extends: expected \.\.\/NAME[^\n]*$/,
    ],
  ),
  [{ 'a/task.yaml': Buffer.from(`\uFEFF${SETTINGS}`, 'utf16le') }, /task.yaml:1: This is UTF-16/],
  [{ 'a/task.yaml': Buffer.from(SETTINGS, 'utf16le') }, /task.yaml:1: This is not UTF-8/],
  [{ 'a/task.yaml': Buffer.from(`${SETTINGS}solve: café`, 'latin1') }, /task.yaml:8: This is not UTF-8/],
  [{ 'a/task.yaml': SETTINGS, 'a/hidden/t.py': Buffer.from('\uFEFFx', 'utf16le') }, /t.py:1: This is UTF-16/],
  [{ 'a/task.yaml': SETTINGS, 'b/task.yml': SETTINGS }, /task.yml must be named "task.yaml"/],
  [{ 'a/task.yaml': SETTINGS, 'a/visible/\u00e9': '', 'a/visible/e\u0301': '' }, /is there twice/],
  [{ 'a/task.yaml': `${SETTINGS}wrong:\n  typo: {}\n` }, /task.yaml:9: wrong.typo: It needs files/],
  [{ 'a/task.yaml': `${SETTINGS}wrong:\n  x: {maxReward: 2}\n` }, /task.yaml:9: wrong.x.maxReward/],
  [{ 'a/task.yaml': SETTINGS, 'a/wrong/latch.sv': '' }, /wrong\/latch.sv must be a folder/],
  [{ 'a/task.yaml': SETTINGS, 'a/wrong/A Latch/a.sv': '' }, /wrong\/A Latch must be named/],
  [{ 'a/task.yaml': 'extends: ../b\n' }, /"..\/b" is no task folder/],
  [{ 'My Task/task.yaml': SETTINGS }, /named after its folder/],
  [{ 'x/a/task.yaml': SETTINGS, 'y/a/task.yaml': SETTINGS }, /would both be Task "a"/],
  [{ 'a/task.yaml': SETTINGS, 'a/Hidden/test.py': '' }, /Hidden.*hidden/],
  [{ 'a/task.yaml': SETTINGS, 'a/visible/app/.git/HEAD': '' }, /\.git.HEAD .*may hold the solution/],
])('a mistake is named: %#', async (files, message) => {
  await expect(specsIn(files)).rejects.toThrow(message);
});

test.each(['visible/secret', 'hidden', 'wrong'])(
  'a link out of the folder at %s is refused',
  async (path) => {
    const root = folderWith({ 'a/task.yaml': SETTINGS, 'a/visible/file': '' });
    symlinkSync(folderWith({ key: 'private' }), join(root, 'a', path));
    expect(() => readTaskFolders(root)).toThrow('no links');
  },
);

test('task.yaml may not be a link, nor may the folder that it extends', async () => {
  const elsewhere = folderWith({ 'task.yaml': SETTINGS });
  const root = folderWith({ 'a/task.yaml': 'extends: ../b\n', 'c/notes': '' });
  symlinkSync(elsewhere, join(root, 'b'));
  symlinkSync(join(elsewhere, 'task.yaml'), join(root, 'c/task.yaml'));
  expect(() => readTaskFolders(root)).toThrow(/is a link to one.*\n.*c\/task.yaml is not a regular/);
});

test('a folder from Windows or macOS gives the same Task as a clean one', async () => {
  const clean = {
    'a/task.yaml': `${SETTINGS}solve: |\n  ./résumé\n  true\n`,
    'a/hidden/test.py': 'x = """\n"""\n',
    'a/solution/résumé': '#!/bin/sh\necho\n',
    'a/visible/à b/top.sv': 'module top;\nendmodule\n',
    'a/visible/d.sh': 'echo\n',
    'a/hidden/cases.json': '[]\n',
    'a/hidden/expected': '42\n',
    'a/wrong/x/Makefile': 'all:\n',
    'b/task.yaml': 'extends: ../a\n',
  };
  const saved = Object.entries({ ...clean, 'b/task.yaml': 'extends: ..\\a\n' }).map(([path, text]) => [
    path.normalize('NFD'),
    `\uFEFF${text.replaceAll('\n', '\r\n').normalize('NFD')}`,
  ]);
  const clutter = ['visible/Thumbs.db', 'wrong/.DS_Store', 'hidden/__pycache__/t.pyc', 'visible/~$a.xlsx'];
  const specs = await specsIn(Object.fromEntries([...saved, ...clutter.map((path) => [`a/${path}`, 'x'])]));
  expect(specs).toEqual(await specsIn(clean));
  expect(specs[0].solution).toEqual([{ path: 'résumé', text: '#!/bin/sh\necho\n', executable: true }]);
});

test.each([
  ['form.pdf', '%PDF-1.4\r\n'],
  ['kept/expected.txt', '\uFEFFa\r\n'],
  ['installer.sh', '#!/bin/sh\r\n\0\r\n'],
  ['kept/broken.sh', '#!/bin/sh\r\n'],
])('%s stays byte for byte', async (path, content) => {
  const settings = `${SETTINGS}verbatim: [visible/kept/*]\n`;
  const [{ visible }] = await specsIn({ 'a/task.yaml': settings, [`a/visible/${path}`]: content });
  expect(inlineContent(visible[0]).toString()).toBe(content);
});

test('wrong answers come from folders and from task.yaml, and are not inherited', async () => {
  const [own, variant] = await specsIn({
    'a/task.yaml': `${SETTINGS}wrong:\n  half: {maxReward: 0.5, run: touch x}\n`,
    'a/wrong/constructor/sources/a.sv': 'a',
    'b/task.yaml': 'extends: ../a\n',
  });
  expect(own.wrong).toEqual([
    { name: 'constructor', maxReward: 0, files: [{ path: 'sources/a.sv', text: 'a' }] },
    { name: 'half', maxReward: 0.5, run: 'touch x', files: [] },
  ]);
  expect([own.hidden, variant.wrong]).toEqual([[], undefined]);
});

test('every mistake is named once, by file, line and field', async () => {
  const start = 'environment: e\nprompt: p\ngrader:\n';
  const verilog = `${start}  name: verilog\n  options:\n    top: t\n    ports: {}\n    testbench: t.py\n`;
  const root = folderWith({
    'a/task.yaml': `${verilog}    tests:\n      - one\n      - 2\n    cpu: 1\nlabel:\n  a: b\ntimeout: 1\n`,
    'a-hints/task.yaml': 'extends: ../a\n',
    'b/task.yaml': `${verilog}    tests: [one]\n`,
    'c/task.yaml': `${start}  name: browser\n  options: {template: 2048-score}\nargs:\n  target_score: 0\n`,
    'd/task.yaml': `${start}  name: vhdl\n`,
    'e/task.yaml': `${start}  name: office\n  options: {deliverables: [a.txt]}\n`,
    'e/hidden/check.ts': '',
    'e/hidden/rubric.yaml': 'checks: {a: 1}\nguidance: 1\n',
  });
  const { message } = await Promise.try(readTaskFolders, root, vet).catch((error) => error);
  expect(
    message
      .replaceAll(`${root}/`, '')
      .split('\n')
      .map((line) => line.split(': ', 2).join(': ')),
  ).toEqual([
    '8 mistakes:',
    'a/task.yaml:13: label',
    'a/task.yaml:15: timeout',
    'a/task.yaml:11: grader.options.tests.1',
    'a/task.yaml:12: grader.options.cpu',
    'b/task.yaml:8: grader.options.testbench',
    'c/task.yaml:7: args.target_score',
    'd/task.yaml:4: grader.name',
    'e/hidden/rubric.yaml:2: guidance',
  ]);
});

test('the built-in Tasks have no mistake, and are small enough to be stored inline', async () => {
  for (const folder of readTaskFolders('tasks', vet))
    expect(JSON.stringify(await taskManifest(folder, 'lab')).length).toBeLessThan(300_000);
});
