import { PassThrough } from 'node:stream';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { GraderLog } from '../../../graders/sidecar/log.ts';
import { archive } from '../../../operator/api/archive.ts';
import { KiB, MAX_SUBMISSION_BYTES } from '../../../operator/api/limits.ts';
import { readSnapshot } from '../../../operator/api/submission.ts';

const file = (path: string, size = 0) => ({ path, content: Buffer.alloc(size) });

test('any ordinary files come through an archive whole', async () => {
  const name = fc
    .string({ unit: 'grapheme', minLength: 1, maxLength: 40 })
    .filter((text) => !/[/\0\uFFFD]|^\.\.?$/.test(text));
  const files = fc.uniqueArray(fc.tuple(name, fc.uint8Array({ maxLength: 1500 })), {
    selector: ([path]) => path,
  });
  const property = fc.asyncProperty(files, async (list) => {
    const entries = list.map(([path, bytes]) => ({ path: `sources/${path}`, content: Buffer.from(bytes) }));
    const snapshot = await readSnapshot(archive(entries));
    expect([...snapshot.files].map(([path, content]) => ({ path, content }))).toEqual(entries);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('links and paths that leave the tree are set aside', async () => {
  const { files, ignored } = await readSnapshot(
    archive([{ path: 'link', linkTo: '/etc' }, file('../up'), file('/root'), file('ok')]),
  );
  expect([[...files.keys()], ignored]).toEqual([['ok'], ['link', '../up', '/root']]);
});

test('a submission may be exactly at the limit, and no byte more', async () => {
  await expect(readSnapshot(archive([file('a', MAX_SUBMISSION_BYTES)]))).resolves.toBeDefined();
  await expect(readSnapshot(archive([file('a', MAX_SUBMISSION_BYTES), file('b', 1)]))).rejects.toThrow(
    'exceeds 8 MiB at "b"',
  );
});

test.each<[string, number, (size: number) => string[]]>([
  ['files and folders', 1000, (length) => Array.from({ length }, (_, index) => `f${index}`)],
  ['bytes', 1024, (length) => ['x'.repeat(length)]],
])('its limit on %s is %d', async (unit, limit, pathsOf) => {
  const read = (size: number) => readSnapshot(archive(pathsOf(size).map((path) => file(path))));
  await expect(read(limit)).resolves.toBeDefined();
  await expect(read(limit + 1)).rejects.toThrow(`${limit} ${unit}`);
});

test('a huge file is refused on its header, before any content comes', async () => {
  const huge = { path: 'huge', size: 2 ** 32, open: () => new PassThrough() };
  await expect(readSnapshot(archive([huge]))).rejects.toThrow('exceeds');
});

test('a flooded log keeps its first 262,144 characters and its last line', () => {
  const log = new GraderLog();
  for (let count = 0; count < 1000; count++) log.write('x'.repeat(1000));
  const text = log.endingWith('Graded').toString();
  expect(text.slice(256 * KiB - 1)).toBe('x\n[The rest of the log is cut.]\nGraded\n');
});
