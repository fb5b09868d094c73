import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import * as z from 'zod';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { editorSchema, scaffold } from '../../../operator/tasks/scaffold.ts';
import { vet } from '../../../operator/tasks/vet.ts';
import { folderWith } from '../../support/folders.ts';

const accepts = (schema, text: string) => z.fromJSONSchema(schema).safeParse(parse(text)).success;

test.each(readdirSync('templates'))(
  'a new %s task has no mistake, by sync or by its schema',
  async (kind) => {
    const folder = join(folderWith(), 'new folder/my-task');
    await scaffold('templates', kind, folder);
    expect(readTaskFolders(folder, vet)).toMatchObject([{ name: 'my-task' }]);

    const text = readFileSync(join(folder, 'task.yaml'), 'utf8');
    const [, path] = /^# yaml-language-server: \$schema=(.*)/.exec(text)!;
    expect(accepts(JSON.parse(readFileSync(join(folder, path!), 'utf8')), text)).toBe(true);
  },
);

test.each([
  ['extends: ../a', true],
  ['promt: Count.', false],
  ['grader: {name: browser, options: {template: todo-create}}', true],
  ['grader: {name: browser, options: {template: chess}}', false],
  ['grader: {name: verilog, options: {template: todo-create}}', false],
])('to an editor, %j is %s', (text, isRight) => {
  expect(accepts(editorSchema(), text)).toBe(isRight);
});

test.each([
  ['verilog', 'mine', /is there already/],
  ['verilog', 'mine/notes', /is there already/],
  ['verilog', 'My Task', /named after its folder/],
  ['../tasks', 'new', /no kind "..\/tasks". The kinds: .*office, .*verilog/],
])('init %s %s is refused, and writes nothing', async (kind, name, message) => {
  const root = folderWith({ 'mine/notes': 'kept' });
  await expect(scaffold('templates', kind, join(root, name))).rejects.toThrow(message);
  expect(readdirSync(root, { recursive: true })).toEqual(['mine', 'mine/notes']);
});
