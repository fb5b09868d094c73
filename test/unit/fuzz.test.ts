// Parsers of what others write, given damaged input. Those with generators of their own are fuzzed beside their other tests.
import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { summariseTraceback } from '../../graders/verilog/sandbox/cocotb-reports.ts';
import { archive } from '../../operator/api/archive.ts';
import { tokenIn } from '../../operator/api/gateway.ts';
import { parseReplay, ReplayWriter } from '../../operator/api/rfb/replay.ts';
import { readSnapshot } from '../../operator/api/submission.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { readDataset } from '../../operator/tasks/verilog-eval/dataset.ts';
import { taskOf } from '../../operator/tasks/verilog-eval/task.ts';
import { chordOf, chordsThatType, keyList, keysymOf } from '../../operator/tools/keys.ts';
import { spliced, splices } from '../support/damage.ts';
import { folderWith } from '../support/folders.ts';

const SEEDED = { seed: 1, numRuns: 500 };

const damaged = (good: Uint8Array | string) => splices.map((edits) => spliced(Buffer.from(good), edits));

/** Each damaged copy passes `read`, or is refused in words that match. Both must happen. */
async function fuzz(good: Uint8Array | string, read: (bytes: Buffer) => unknown, refusal: RegExp) {
  const outcomes = new Set<string>();
  const property = fc.asyncProperty(damaged(good), async (bytes) => {
    try {
      await read(bytes);
      outcomes.add('read');
    } catch (error: any) {
      if (error.matcherResult || !refusal.test(error.message)) throw error;
      outcomes.add('refused');
    }
  });
  await fc.assert(property, SEEDED);
  expect([...outcomes].sort()).toEqual(['read', 'refused']);
}

test('a submission', async () => {
  // A long name gets a header of its own, which no checksum covers.
  const paths = ['a', `${'b/'.repeat(150)}c`];
  const good = await buffer(archive(paths.map((path) => ({ path, content: Buffer.alloc(300, 'x') }))));
  async function read(bytes: Buffer) {
    const { files } = await readSnapshot(Readable.from([bytes]));
    for (const path of files.keys()) expect(path).not.toMatch(/(^|\/)\.{0,2}(\/|$)/);
  }
  await fuzz(good, read, /^The submission |tar header|Unexpected end of data/);
});

test('a replay', async () => {
  const writer = new ReplayWriter(100);
  for (const atMs of [0, 1]) writer.append({ atMs, update: new Uint8Array(20) });
  function read(bytes: Buffer) {
    const { frames } = parseReplay(bytes);
    expect(frames.reduce((total, { update }) => total + 8 + update.length, 14)).toBe(bytes.length);
  }
  await fuzz(writer.finish({ cut: false, width: 4, height: 4, durationMs: 1 }), read, /replay/);
});

test.each(['verilog', 'browser'])('the task.yaml of the %s template', async (kind) => {
  const read = async (bytes: Buffer) =>
    expect(readTaskFolders(folderWith({ 'a/task.yaml': bytes }))).toHaveLength(1);
  const good = readFileSync(`templates/${kind}/task.yaml`, 'utf8').replace(/^wrong:[^]*/m, '');
  await fuzz(good, read, /task\.yaml:\d+: /);
});

test("a VerilogEval problem's reference", async () => {
  const [problem] = (await readDataset('test/fixtures/verilog-eval')).problems;
  function read(bytes: Buffer) {
    const { files } = taskOf({ ...problem!, reference: String(bytes) });
    expect(parse(files['task.yaml']!).prompt).toMatch(/^ {4}module\s+TopModule/m);
  }
  await fuzz(problem!.reference, read, /_ref\.sv does not declare/);
});

test("a traceback's summary has nothing of its message", async () => {
  const start = 'Traceback (most recent call last):\n  File "/tests/t.py", line 3, in <module>\nValueError: ';
  const piece = fc.constantFrom('secret', '\n', ' ', '"', start, '  File "/secret/t.py", line 7');
  const property = fc.property(fc.array(piece), (message) => {
    expect(summariseTraceback(start + message.join(''), 't.py')).toMatch(/^ValueError at line \d$/);
  });
  await fc.assert(property, SEEDED);
});

test("any request's target gives a token, or none", async () => {
  const piece = fc.constantFrom('/', '//', '?', '&', '#', '%', '%ff', '[', ':', '\\', 'token=', 'a');
  const property = fc.property(fc.array(piece), (pieces) => {
    const url = pieces.join('');
    const token = tokenIn({ headers: {}, url });
    expect(token === '' || url.includes('token=')).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any chord that is accepted, and any text, has only keys that exist', async () => {
  const name = fc.array(fc.constantFrom('+', 'Control', 'Shift', 'Enter', 'a', 'ß', ' ', 'constructor'));
  const property = fc.property(name, fc.string({ unit: 'binary' }), (pieces, text) => {
    const accepted = keyList.safeParse([pieces.join('')]).data ?? [];
    for (const key of [...accepted.map(chordOf), ...chordsThatType(text)].flat()) {
      const isPrintable = key.length === 1 && key >= ' ' && key <= '~';
      expect(isPrintable || key === 'Space' || keysymOf(key) > 0xff00).toBe(true);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
