// What release 0.1.0 stored. Every later release must open it: change the code, never the samples.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { stateIn } from '../../graders/browser/submission.ts';
import { ledgerOf } from '../../operator/api/gateway.ts';
import { parseReplay } from '../../operator/api/rfb/replay.ts';
import { taskDigest } from '../../operator/api/task.ts';
import { parseTrace } from '../../operator/api/trace.ts';
import { saveAttempt } from '../../operator/cli/attempt-folder.ts';
import { formatRows } from '../../operator/cli/reports/results.ts';
import { usageIn } from '../../operator/client/usage.ts';
import { Store } from '../../operator/gateway/store/store.ts';
import { openVolume } from '../../operator/gateway/store/volume.ts';
import { flatten } from '../../operator/results/flat.ts';
import { readLedger } from '../../operator/results/ledger.ts';
import { changesBetween, versionOf } from '../../operator/tasks/changes.ts';
import { contentsOf, listFiles } from '../../operator/tasks/files.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { taskManifest } from '../../operator/tasks/manifest.ts';
import { vet } from '../../operator/tasks/vet.ts';
import { folderWith } from '../support/folders.ts';

const SAMPLES = 'test/fixtures/formats/v1';
const GAME = 'export/2048-near-win/1';

const bytes = (path: string) => readFileSync(join(SAMPLES, path));
const text = (path: string) => bytes(path).toString();
const filesIn = (folder: string) => contentsOf(listFiles(folder));

function copyOf(path: string) {
  const copy = folderWith();
  cpSync(join(SAMPLES, path), copy, { recursive: true });
  return copy;
}

/** The task folders, after an edit to one of their files. */
function tasksWith(path: string, from: string, to: string) {
  const copy = copyOf('tasks');
  expect(text(`tasks/${path}`)).toContain(from);
  writeFileSync(join(copy, path), text(`tasks/${path}`).replace(from, to));
  return readTaskFolders(copy, vet);
}

const [task, rollout, evaluation] = ['task', 'rollout', 'eval'].map((kind) =>
  parse(text(`resources/${kind}.yaml`)),
);
const store = new Store(await openVolume(copyOf('store')));
const ledgerPart = async (digest: string): Promise<any> =>
  json((await store.get(ledgerOf(evaluation.metadata), digest)).content);
const storedRows = async () => (await readLedger(evaluation.status.ledger, ledgerPart)).rows('Cancelled');

describe('version 1 of', () => {
  test("each grader's task folder opens", async () => {
    const folders = readTaskFolders(join(SAMPLES, 'tasks'), vet);
    expect(folders.map(({ settings }) => settings.grader!.name)).toEqual([
      'browser',
      'office',
      'script',
      'verilog',
    ]);
  });

  test.each(['version: 1\n', ''])('a task folder that starts with %j gives the same Task', async (line) => {
    const folder = tasksWith('sample-verilog/task.yaml', 'version: 1\n', line).at(-1)!;
    expect(changesBetween(task, versionOf(await taskManifest(folder, 'any')))).toEqual([]);
  });

  test('a Task keeps the digest that its results name', () => {
    expect(taskDigest(task)).toBe(rollout.status.provenance.taskDigest);
  });

  test('a ledger gives the same results, with perhaps more columns at the end', async () => {
    const rows = flatten(await storedRows());
    expect(JSON.parse(formatRows(rows, 'json'))).toMatchObject(JSON.parse(text('results.json')));
    const lines = (all: string) => all.trimEnd().split('\n');
    const jsonLines = (all: string) => lines(all).map((line) => JSON.parse(line));
    expect(jsonLines(formatRows(rows, 'jsonl'))).toMatchObject(jsonLines(text('export/results.jsonl')));
    const stored = lines(text('results.csv'));
    const starts = lines(formatRows(rows, 'csv')).map((line, index) => line.slice(0, stored[index]!.length));
    expect(starts).toEqual(stored);
  });

  test('the store gives the same export', async () => {
    const gateway = {
      download: async (owner, digest) => (await store.get(owner, digest)).content,
      trace: async (owner) => Readable.from(store.trace(owner)),
    };
    for (const row of await storedRows()) {
      const folder = folderWith();
      expect(await saveAttempt(gateway, evaluation.metadata.namespace, row, folder)).toEqual([]);
      expect(filesIn(folder)).toEqual(filesIn(join(SAMPLES, 'export', row.task, '1')));
    }
  });

  test('a trace opens', () => {
    const events = parseTrace(text('export/sample-verilog/1/trace.jsonl'));
    expect(usageIn(events)).toEqual(rollout.status.agent.usage);
    expect(events.at(-1)).toMatchObject({ type: 'end', stop: 'Done' });
  });

  test('a replay and a browser submission open', () => {
    const { frames, ...replay } = parseReplay(bytes(`${GAME}/replay.bin`));
    expect(replay).toMatchObject({ width: 1280, height: 800, cut: false });
    expect(frames).toHaveLength(4);
    const submission = new Map([['state.json', bytes(`${GAME}/submission/state.json`)]]);
    expect(stateIn(submission)).toMatchObject({ board: expect.arrayContaining([2048]) });
  });
});

const newer = (path: string) => text(path).replace('"version":1', '"version":2');

test.each<[string, () => unknown]>([
  ['task folder', () => tasksWith('sample-script/task.yaml', 'version: 1', 'version: 2\nnewKey: true')],
  ['rubric', () => tasksWith('sample-office/hidden/rubric.yaml', 'version: 1', 'version: 2')],
  [
    'ledger',
    () => readLedger(evaluation.status.ledger, async (part) => ({ ...(await ledgerPart(part)), version: 2 })),
  ],
  ['trace', () => parseTrace(newer(`${GAME}/trace.jsonl`))],
  ['replay', () => parseReplay(Uint8Array.from(bytes(`${GAME}/replay.bin`)).with(4, 2))],
  [
    'browser submission',
    () => stateIn(new Map([['state.json', Buffer.from(newer(`${GAME}/submission/state.json`))]])),
  ],
])('a newer %s is refused in one line', async (format, open) => {
  await expect(async () => open()).rejects.toThrow(
    new RegExp(`^.*This ${format} has format version 2, and this Rollyard reads up to 1. Upgrade Rollyard.$`),
  );
});
