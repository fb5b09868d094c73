import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { LOCAL } from './paths.ts';

/** Lets one command at a time change this clone's cluster and images. */
export async function exclusively<T>(work: () => Promise<T>): Promise<T> {
  const lockfilePath = join(LOCAL, 'lock');
  if (await lockfile.check(LOCAL, { lockfilePath })) console.error('Waiting for another build in this clone');
  const release = await lockfile.lock(LOCAL, { lockfilePath, retries: { retries: 3600, maxTimeout: 1000 } });
  try {
    return await work();
  } finally {
    await release();
  }
}
