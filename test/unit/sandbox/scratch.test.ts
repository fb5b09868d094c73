import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { inScratchFolder, readIfPresent } from '../../../graders/sandbox/scratch.ts';

test('the folder holds the files until the work ends, even by throwing', async () => {
  let lent = '';
  const working = inScratchFolder(new Map([['a/b.txt', Buffer.from('text')]]), async (folder) => {
    lent = folder;
    throw new Error(`read ${readIfPresent(join(folder, 'a/b.txt'), 'utf8')}`);
  });
  await expect(working).rejects.toThrow('read text');
  expect(existsSync(lent)).toBe(false);
});

test('a path cannot leave the folder', async () => {
  const files = new Map([['../escaped', Buffer.alloc(0)]]);
  await expect(inScratchFolder(files, async () => {})).rejects.toThrow('leaves its folder');
});
