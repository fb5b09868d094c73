import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { taskManifest } from '../../../operator/tasks/manifest.ts';
import { folderWith } from '../../support/folders.ts';

const SETTINGS =
  'version: 1\nenvironment: verilog\nprompt: |\n  Count.\n  Twice.\ngrader:\n  name: verilog\n';

async function specsIn(files: Record<string, string | Buffer>): Promise<any[]> {
  const folders = await readTaskFolders(folderWith(files));
  return Promise.all(
    folders.map(
      async (folder) => (await taskManifest(folder, 'lab', async ({ path }) => `stored ${path}`)).spec,
    ),
  );
}

test('text stays readable, bytes stay whole, and large files go to the store', async () => {
  const files = {
    'a/visible/é 1.sv': '\uFEFFtext\r\n',
    'a/visible/bytes': Buffer.from([0xff]),
    'a/hidden/big': 'x'.repeat(40_000),
  };
  expect(await specsIn({ 'a/task.yaml': SETTINGS, ...files })).toMatchObject([
    {
      visible: [
        { path: 'bytes', base64: '/w==' },
        { path: 'é 1.sv', text: '\uFEFFtext\r\n' },
      ],
      hidden: [{ path: 'big', stored: { digest: 'stored big', size: 40_000 } }],
      solution: [],
    },
  ]);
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

test.each<[Record<string, string>, RegExp]>([
  [{ 'a/task.yaml': `${SETTINGS}timeout: 5\n` }, /a\/task.yaml:8: timeout: unknown field/],
  [{ 'a/task.yaml': `${SETTINGS}  optons: {}\n` }, /task.yaml:8: grader.optons: unknown field/],
  [{ 'a/task.yaml': `${SETTINGS}timeoutSeconds: soon\n` }, /task.yaml:8: timeoutSeconds: .*number/],
  [{ 'a/task.yaml': `${SETTINGS}prompt: again\n` }, /task.yaml:8: .*unique/],
  [{ 'a/task.yaml': SETTINGS.replace('version: 1', 'version: 2') }, /task.yaml:1: version/],
  [{ 'a/task.yaml': 'environment: verilog\n' }, /prompt is missing/],
  [{ 'a/task.yaml': '' }, /task.yaml:1: .*expected object/],
  [{ 'a/task.yaml': 'extends: ../a\n' }, /circle/],
  [{ 'a/task.yaml': 'extends: ../b\n' }, /"..\/b" is no task folder/],
  [{ 'My Task/task.yaml': SETTINGS }, /named after its folder/],
  [{ 'x/a/task.yaml': SETTINGS, 'y/a/task.yaml': SETTINGS }, /would both be Task "a"/],
  [{ 'a/task.yaml': SETTINGS, 'a/Hidden/test.py': '' }, /Hidden.*hidden/],
])('a mistake is named: %#', async (files, message) => {
  await expect(specsIn(files)).rejects.toThrow(message);
});

test.each(['visible/secret', 'hidden'])('a link out of the folder at %s is refused', async (path) => {
  const root = folderWith({ 'a/task.yaml': SETTINGS, 'a/visible/file': '' });
  symlinkSync(folderWith({ key: 'private' }), join(root, 'a', path));
  await expect(readTaskFolders(root)).rejects.toThrow('no links');
});
