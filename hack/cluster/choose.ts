import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../lib/files.ts';
import { STATE } from '../lib/paths.ts';
import { succeeds } from '../lib/run.ts';
import { native } from '../native/provider.ts';
import { kind } from './kind.ts';
import type { Provider } from './provider.ts';

const CHOICE = join(STATE, 'provider');
const DOCKER_TIMEOUT_MS = 20_000;

/** The provider of this clone's cluster, if it has one. */
export async function findProvider(): Promise<Provider | undefined> {
  const name = await readIfPresent(CHOICE);
  if (name === undefined) return undefined;
  return name === 'kind' ? kind : native;
}

export async function requireProvider(): Promise<Provider> {
  const provider = await findProvider();
  if (!provider) throw new Error('There is no local cluster. Run "make cluster".');
  return provider;
}

/** The choice holds until `make down`, even if Docker comes or goes. */
export async function chooseProvider(): Promise<Provider> {
  if (!(await findProvider())) {
    const hasDocker = await succeeds(['docker', 'info'], { timeout: DOCKER_TIMEOUT_MS });
    if (!hasDocker && (process.platform !== 'linux' || process.getuid?.() !== 0)) {
      throw new Error('No Docker engine answers. Install and start Docker, or run as root on Debian.');
    }
    await mkdir(STATE, { recursive: true, mode: 0o700 });
    await writeFile(CHOICE, hasDocker ? 'kind' : 'native');
  }
  return requireProvider();
}
