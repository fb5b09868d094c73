import { cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from '@jest/globals';
import { execa } from 'execa';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { folderWith } from '../../support/folders.ts';
import { gradeOffice, PYTHON, solve } from '../../support/office.ts';

test('the template scores 1 for its reference', async () => {
  const task = resolve('templates/office');
  expect((await gradeOffice(task, await solve(task))).verdict.reward).toBe(1);
});

test.each(['templates/office', 'tasks/procure-supplier-memo', 'tasks/medsec-pathology-forms'])(
  'the wrong answer of %s earns its limit',
  async (path) => {
    const [
      {
        settings,
        files,
        wrong: [answer],
      },
    ] = readTaskFolders(path) as [any];
    const cwd = folderWith({ 'deliverable/.keep': '' });
    for (const { source, path } of [...files.visible, ...answer.files]) cpSync(source, join(cwd, path));
    await execa(PYTHON, [answer.files[0].path], { cwd });
    const [name] = settings.grader.options.deliverables;
    const { verdict } = await gradeOffice(resolve(path), { [name]: readFileSync(join(cwd, name)) });
    expect(verdict.reward).toBe(answer.maxReward);
  },
);
