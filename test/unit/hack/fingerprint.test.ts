import { chmod, rename, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from '@jest/globals';
import { fingerprintFiles } from '../../../hack/lib/fingerprint.ts';
import { folderWith } from '../../support/folders.ts';

describe('the fingerprint of a folder', () => {
  let root: string;
  const file = () => join(root, 'dist/nested/.file');

  beforeEach(() => void (root = folderWith({ 'dist/nested/.file': 'one' })));

  test.each<[string, () => Promise<void>, boolean]>([
    ['follows contents', () => writeFile(file(), 'two'), true],
    ['follows names', () => rename(file(), `${file()}2`), true],
    ['follows modes', () => chmod(file(), 0o755), true],
    ['ignores times', () => utimes(file(), 0, 0), false],
    ['ignores files outside it', () => writeFile(join(root, 'other'), ''), false],
  ])('%s', async (_name, change, differs) => {
    const before = await fingerprintFiles(root, ['dist/']);
    await change();
    expect((await fingerprintFiles(root, ['dist/'])) !== before).toBe(differs);
  });

  test('is refused for a path that is not there', async () => {
    await expect(fingerprintFiles(root, ['dist/', '$VARIABLE/'])).rejects.toThrow(
      'No file matches $VARIABLE/',
    );
  });
});
