// What files may cost to read, with a parser that only says what it has spent. read-hostile.test.ts has real files.
import { EventEmitter, once } from 'node:events';
import { afterAll, expect, jest, test } from '@jest/globals';
import * as processes from '../../../graders/office/sandbox/read/processes.ts';
import { MiB } from '../../../operator/api/limits.ts';

const used = { cpuSeconds: 0, memoryBytes: 0, isAsleep: false };
const meter = new EventEmitter();
jest.unstable_mockModule('../../../graders/office/sandbox/read/processes.ts', () => ({
  ...processes,
  usage: () => (meter.emit('read'), used),
}));
const { Resident } = await import('../../../graders/office/sandbox/read/resident.ts');

const parser = new Resident('it', async (): Promise<any> =>
  Object.assign(new EventEmitter(), { unref() {} }),
);
afterAll(() => parser.stop());

let costs: { seconds?: number; bytes?: number; cells?: number; characters?: number }[];
jest.unstable_mockModule('../../../graders/office/sandbox/read/parser.ts', () => ({
  parser,
  preload() {},
  parse: (_request, allowance) =>
    parser.run(allowance, async () => {
      const { seconds = 0, bytes = 0, cells = 0, characters = 0 } = costs.shift()!;
      used.cpuSeconds += seconds;
      used.memoryBytes = bytes;
      await once(meter, 'read');
      // An objection to that reading comes first.
      await new Promise(setImmediate);
      return { parts: [{ name: 'x'.repeat(characters), blocks: [{ rows: [Array(cells).fill(1)] }] }] };
    }),
}));
const { readDocuments } = await import('../../../graders/office/sandbox/read/index.ts');

async function problemWith(files: typeof costs) {
  costs = [...files];
  return (await readDocuments(new Map(files.map((_, index) => [`${index}.txt`, Buffer.alloc(0)])))).problem;
}

test.each<[string, number, (amount: number) => typeof costs, string]>([
  ['seconds for one file', 20, (seconds) => [{ seconds }], 'takes too long'],
  ['bytes of memory', 512 * MiB, (bytes) => [{ bytes }], 'needs too much memory'],
  ['seconds in all', 60, (all) => [15, 15, 15, all - 45].map((seconds) => ({ seconds })), 'takes too long'],
  ['cells in all', 1e6, (all) => [{ cells: 10 }, { cells: all - 10 }], '1,000,000 cells'],
  [
    'characters in all',
    2e7,
    (all) => [{ characters: 10 }, { characters: all - 10 }],
    '20,000,000 characters',
  ],
])('%s may reach %d, and no more', async (_name, limit, filesAt, words) => {
  expect(await problemWith(filesAt(limit))).toBeUndefined();
  expect(await problemWith(filesAt(limit + 1))).toContain(words);
});
