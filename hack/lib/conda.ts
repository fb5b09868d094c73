import { rm } from 'node:fs/promises';
import { run } from './run.ts';

/** Replaces a folder with these packages from conda-forge. */
export async function installConda(prefix: string, packages: readonly string[]): Promise<void> {
  await rm(prefix, { recursive: true, force: true });
  const flags = ['--yes', '--quiet', `--prefix=${prefix}`, '--override-channels', '--channel=conda-forge'];
  await run(['micromamba', 'create', ...flags, ...packages]);
}
