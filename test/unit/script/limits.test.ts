// The sidecar's end of a check, with the containers played by the test.
import { execFileSync } from 'node:child_process';
import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, jest, test } from '@jest/globals';
import { NoVerdict } from '../../../graders/grader.ts';
import { verdictOf } from '../../../graders/script/verdict.ts';
import { KiB, MiB } from '../../../operator/api/limits.ts';
import { scriptOptionsSchema } from '../../../operator/api/script.ts';
import { folderWith } from '../../support/folders.ts';

const pipes = { connectInit: jest.fn<() => Promise<object>>(), openPipe: jest.fn<() => Promise<object>>() };
jest.unstable_mockModule('../../../graders/sidecar/pipes.ts', () => pipes);
const { connectRooms } = await import('../../../graders/sidecar/rooms.ts');

// Only this function can run outside a container, since the rest of its file kills every other process.
const [REPORT] = /^report\(\) \{$[^]*?^\}/m.exec(readFileSync('env-images/kit/sandbox.sh', 'utf8'))!;

async function runCheck(verdict: string, printedMiB = 0) {
  const output = new EventEmitter();
  const env = { PATH: process.env.PATH, ROLLYARD_VERDICT: `${folderWith({ verdict })}/verdict` };
  function answer(request: string) {
    if (request === 'report')
      return execFileSync('bash', ['--norc', '-c', `${REPORT}; report`], {
        env,
        maxBuffer: Infinity,
      }).toString();
    if (request === 'run')
      for (let count = 0; count < printedMiB; count++)
        output.emit('data', Buffer.alloc(MiB, count ? 'b' : 'a'));
    return '0';
  }
  let reply: string;
  pipes.openPipe.mockResolvedValue(output);
  pipes.connectInit.mockResolvedValue({
    ask: (request) => (reply = answer(request)),
    reply: async () => reply,
  });
  return (await connectRooms()).run('check', 3600, {});
}

const verdictOfSize = (bytes: number) => `${'{"reward": 1, "message": "'.padEnd(bytes - 2, 'x')}"}`;

test('a verdict may take 1 MiB', async () => {
  expect(verdictOf(await runCheck(verdictOfSize(MiB)))).toMatchObject({ reward: 1 });
});

test.each([
  ['by one byte', verdictOfSize(MiB + 1)],
  ['in bytes, but not in characters', JSON.stringify({ reward: 1, message: 'é'.repeat(MiB / 2) })],
  ['whose start alone would be a reward', `${'1'.padEnd(2 * MiB)}test failed`],
])('a verdict that is too large, %s, is none', async (_name, verdict) => {
  const run = await runCheck(verdict);
  expect(run.verdict.length).toBeLessThanOrEqual(MiB + 1);
  expect(() => verdictOf(run)).toThrow(NoVerdict);
  expect(() => verdictOf(run)).toThrow('larger than 1 MiB');
});

test('a flood of output is cut at 64 KiB, and the verdict stands', async () => {
  const run = await runCheck('1', 1024);
  expect(run.output).toBe('a'.repeat(64 * KiB));
  expect(verdictOf(run)).toMatchObject({ reward: 1 });
});

test('a check has 120 s, unless it asks for up to a day', () => {
  const secondsFor = (timeoutSeconds?: number) =>
    scriptOptionsSchema.safeParse({ command: 'check', files: [], timeoutSeconds }).data?.timeoutSeconds;
  expect([undefined, 86_400, 86_401].map(secondsFor)).toEqual([120, 86_400, undefined]);
});
