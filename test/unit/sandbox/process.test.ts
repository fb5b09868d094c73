import { statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { runLimited, type Command, type Limits, type Run } from '../../../graders/sandbox/process.ts';
import { inScratchFolder } from '../../../graders/sandbox/scratch.ts';
import { KiB } from '../../../operator/api/limits.ts';

const generous: Limits = { cpuSeconds: 60, wallMs: 120_000, memoryBytes: 2 ** 28, fileBytes: 4096 };

const shell = (
  script: string,
  cwd: string,
  limits: Partial<Limits> = {},
  output: Command['output'] = 'keep',
) =>
  runLimited({
    argv: ['sh', '-c', script],
    cwd,
    env: { GIVEN: 'yes' },
    limits: { ...generous, ...limits },
    output,
  });

// The limits, and /proc, are Linux's.
(process.platform === 'linux' ? describe : describe.skip)('runLimited', () => {
  test.each<[string, string, Partial<Limits>, Run]>([
    ['reports success', 'echo fine', {}, { ending: 'succeeded', output: 'fine\n' }],
    ['reports failure', 'echo no >&2; exit 3', {}, { ending: 'failed', output: 'no\n' }],
    ['reports a crash as failure', 'kill -SEGV $$', {}, { ending: 'failed', output: '' }],
    [
      'passes on only the given variables',
      'echo "$GIVEN,$HOME"',
      {},
      { ending: 'succeeded', output: 'yes,\n' },
    ],
    ['gives no input to wait for', 'cat', {}, { ending: 'succeeded', output: '' }],
    ['limits memory', 'ulimit -v', {}, { ending: 'succeeded', output: `${2 ** 18}\n` }],
    ['stops a busy loop', 'while :; do :; done', { cpuSeconds: 1 }, { ending: 'timedOut', output: '' }],
    ['stops a blocked pipeline', 'sleep 999 | cat', { wallMs: 50 }, { ending: 'timedOut', output: '' }],
    ['does not wait for a background process', 'sleep 999 &', {}, { ending: 'succeeded', output: '' }],
    [
      'keeps the first 16 KiB of a flood',
      'yes | head -c 1M; head -c 1G /dev/zero',
      {},
      { ending: 'succeeded', output: 'y\n'.repeat(8 * KiB) },
    ],
  ])('%s', async (_name, script, limits, want) => {
    expect(await shell(script, '/', limits)).toEqual(want);
  });

  test('can discard output', async () => {
    expect(await shell('echo secret; echo secret >&2', '/', {}, 'discard')).toEqual({
      ending: 'succeeded',
      output: '',
    });
  });

  test('limits the size of a file', async () => {
    await inScratchFolder(new Map(), async (folder) => {
      expect(await shell('yes > big', folder)).toMatchObject({ ending: 'failed' });
      expect(statSync(join(folder, 'big')).size).toBe(generous.fileBytes);
    });
  });
});
