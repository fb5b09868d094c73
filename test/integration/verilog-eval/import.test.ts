import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { contentsOf, listFiles } from '../../../operator/tasks/files.ts';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { readDataset } from '../../../operator/tasks/verilog-eval/dataset.ts';
import { taskOf } from '../../../operator/tasks/verilog-eval/task.ts';
import { writeTasks } from '../../../operator/tasks/verilog-eval/write.ts';
import { vet } from '../../../operator/tasks/vet.ts';
import { folderWith } from '../../support/folders.ts';
import { OWN_DATASET } from '../../support/verilog-eval.ts';

const LICENSE = 'A notice that names NVIDIA.\n';
const treeOf = (folder: string) => contentsOf(listFiles(folder));

function problem(id: string, change = (text: string) => text) {
  return Object.fromEntries(
    ['prompt.txt', 'ref.sv', 'test.sv'].map((ending) => [
      `dataset_spec-to-rtl/${id}_${ending}`,
      change(readFileSync(`${OWN_DATASET}/dataset_spec-to-rtl/Prob900_tens_${ending}`, 'utf8')),
    ]),
  );
}

async function importTo(out: string, root: string) {
  const { problems, licence } = await readDataset(root);
  writeTasks(
    problems.map((each) => taskOf(each, licence)),
    out,
  );
  return out;
}

test('the command writes a task folder that sync accepts, with no cluster', async () => {
  const out = join(folderWith(), 'new', 'tâches à faire');
  const root = folderWith({ ...problem('Prob007_a'), LICENSE });
  const { stdout } = await execa(
    process.execPath,
    ['operator/cli/main.ts', 'import', 'verilog-eval', root, '--out', out],
    { env: { KUBECONFIG: join(root, 'none') } },
  );
  expect(stdout).toContain('Wrote 1 task folder ');

  const [task] = readTaskFolders(out);
  vet(task!);
  expect(task).toMatchObject({
    name: 'verilog-eval-007',
    settings: { environment: 'verilog', labels: { 'rollyard.dev/suite': 'verilog-eval' } },
  });
  expect(task!.settings.prompt).toMatch(
    /^Implement a module[^]*sources\/TopModule\.sv[^]*output \[3:0\] q\n/,
  );
  expect(task!.settings.prompt).not.toMatch(/secret|RefModule/);
  expect(readFileSync(join(out, task!.name, 'LICENSE'), 'utf8')).toBe(LICENSE);
});

test('the dataset folder, and a checkout made on Windows, give the same folders', async () => {
  const onWindows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const clean = folderWith({ ...problem('Prob007_a'), LICENSE });
  const windows = folderWith({ ...problem('Prob007_a', onWindows), LICENSE: onWindows(LICENSE) });
  const expected = treeOf(await importTo(folderWith(), clean));
  for (const root of [join(clean, 'dataset_spec-to-rtl'), windows])
    expect(treeOf(await importTo(folderWith(), root))).toEqual(expected);
});

test.each([
  ["(input a, output reg [1:0] q = 2'b10, output logic r);", '(input a, output [1:0] q, output r);'],
  ['(input a, /* hint; */output reg q);', '(input a, output q);'],
  ['#(parameter W = 4) (input [W-1:0] regs);', '#(parameter W = 4) (input [W-1:0] regs);'],
])('the prompt gives only the ports of %s', async (header, shown) => {
  const [own] = (await readDataset(OWN_DATASET)).problems;
  const { files } = taskOf({ ...own!, reference: `module RefModule ${header} endmodule` });
  expect(files['task.yaml']).toContain(`module TopModule ${shown}\n`);
});

test('another import removes what is stale, and nothing else', async () => {
  const out = folderWith({
    'mine/task.yaml': 'x',
    'verilog-eval-999/task.yaml': 'x',
    '.verilog-eval-cut/x': '',
  });
  await importTo(out, folderWith({ ...problem('Prob001_a'), ...problem('Prob002_b'), LICENSE }));
  await importTo(out, folderWith(problem('Prob002_b')));
  expect(readdirSync(out)).toEqual(['mine', 'verilog-eval-002', 'verilog-eval-999']);
  expect(readdirSync(join(out, 'verilog-eval-002'))).not.toContain('LICENSE');
});

test('another import keeps a copy of a folder under a new number', async () => {
  const out = await importTo(folderWith(), OWN_DATASET);
  cpSync(join(out, 'verilog-eval-900'), join(out, 'verilog-eval-901'), { recursive: true });
  await importTo(out, OWN_DATASET);
  expect(readdirSync(out)).toEqual(['verilog-eval-900', 'verilog-eval-901']);
});

const good = problem('Prob001_a');
test.each<[string, Record<string, string>, RegExp]>([
  ['another kind of folder', { 'README.md': 'x' }, /is not VerilogEval v2/],
  ['the code-completion problems', { 'Prob001_a_ifc.txt': 'x' }, /code-completion/],
  [
    'a missing file',
    { ...good, 'dataset_spec-to-rtl/Prob002_b_ref.sv': 'x' },
    /Prob002_b_\w+\.\w+ is missing/,
  ],
  ['an empty file', { ...good, 'dataset_spec-to-rtl/Prob001_a_prompt.txt': '\n' }, /prompt.txt is empty/],
  [
    'another reference',
    { ...good, 'dataset_spec-to-rtl/Prob001_a_ref.sv': 'x' },
    /does not declare module RefModule/,
  ],
  [
    'another testbench',
    { ...good, 'dataset_spec-to-rtl/Prob001_a_test.sv': 'x' },
    /no VerilogEval testbench/,
  ],
  ['one number twice', { ...good, ...problem('Prob001_b') }, /both be Task "verilog-eval-001"/],
  ["someone's own folder in the way", { ...good, ...problem('Prob999_b') }, /verilog-eval-999 is in the way/],
])('it refuses %s, and changes nothing', async (_name, files, message) => {
  const out = await importTo(folderWith({ 'verilog-eval-999/task.yaml': 'x' }), OWN_DATASET);
  const before = treeOf(out);
  await expect(importTo(out, folderWith(files))).rejects.toThrow(message);
  expect(treeOf(out)).toEqual(before);
});
