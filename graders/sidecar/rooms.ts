// Reaches a check script's two containers over their pipes. The other ends are in env-images/kit.
import { createWriteStream } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Entry } from '../../operator/api/archive.ts';
import { MAX_LOG_LENGTH } from '../../operator/api/limits.ts';
import { MOUNTS } from '../../operator/api/sidecar.ts';
import { SandboxGone, SandboxHung } from '../sandbox/client.ts';
import type { Rooms, ScriptRun } from '../sandbox/rooms.ts';
import { within } from './patience.ts';
import { connectInit, openPipe, type Init } from './pipes.ts';

const MAX_OUTPUT_BYTES = MAX_LOG_LENGTH / 4;
const REPLY_MARGIN_MS = 15_000;

export async function connectRooms(): Promise<Rooms> {
  const sandbox = await connectInit(MOUNTS.sandbox, SandboxGone);
  const printed = await openPipe(MOUNTS.sandbox, 'output', 'read');
  const arena = await connectInit(MOUNTS.arena, SandboxGone);

  let output = Buffer.alloc(0);
  printed.on('data', (chunk: Buffer) => {
    if (output.length < MAX_OUTPUT_BYTES)
      output = Buffer.concat([output, chunk]).subarray(0, MAX_OUTPUT_BYTES);
  });

  async function call(init: Init, limitMs: number, ...words: string[]): Promise<string> {
    init.ask(...words);
    const reply = await within(limitMs + REPLY_MARGIN_MS, init.reply());
    if (reply === undefined) throw new SandboxHung(`No reply to ${words[0]}.`);
    return reply;
  }

  return {
    get connected() {
      return sandbox.connected && arena.connected;
    },

    async write(folder, entries) {
      for (const entry of entries) await writeEntry(join(folder, entry.path), entry);
    },

    async remove(folder, paths) {
      for (const path of paths) await rm(join(folder, path), { recursive: true, force: true });
    },

    async run(command, seconds, variables) {
      output = Buffer.alloc(0);
      arena.ask('reset');
      if ((await arena.reply()) !== '0') return { ending: 'arenaBroken', output: '', verdict: '' };

      const assignments = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
      const dueMs = performance.now() + seconds * 1000;
      let ending: ScriptRun['ending'];
      try {
        const code = await call(sandbox, seconds * 1000, 'run', String(seconds), command, ...assignments);
        ending = performance.now() >= dueMs ? 'timedOut' : { exitCode: Number(code) };
      } finally {
        // The code under test may hold all of the pod's processes, or of its connections to the store.
        await call(arena, 0, 'stop');
      }
      const verdict = Buffer.from(await call(sandbox, 0, 'report'), 'base64').toString();
      return { ending, output: output.toString(), verdict };
    },
  };
}

async function writeEntry(path: string, entry: Entry): Promise<void> {
  const mode = entry.executable ? 0o755 : 0o644;
  await mkdir('isFolder' in entry ? path : dirname(path), { recursive: true });
  if ('content' in entry) await writeFile(path, entry.content, { mode });
  else if ('open' in entry) await pipeline(await entry.open(), createWriteStream(path, { mode }));
}
