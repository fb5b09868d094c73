// Synchronous calls are the quickest here, and the sandbox has nothing else to do meanwhile.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Files } from '../../operator/api/submission.ts';

/** Lends `work` a new folder that holds `files`, and removes it afterwards. */
export async function inScratchFolder<T>(files: Files, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'step-'));
  try {
    for (const [path, content] of files) {
      const target = join(folder, path);
      if (!target.startsWith(`${folder}/`)) throw new Error(`${JSON.stringify(path)} leaves its folder`);
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, content);
    }
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function readIfPresent(path: string, encoding: BufferEncoding): string | undefined {
  return existsSync(path) ? readFileSync(path, encoding) : undefined;
}
