// The node gets cgroups inside the caller's own, so that the caller's limits hold for its pods too.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { CLUSTER_NAME } from '../cluster/provider.ts';
import { readIfPresent } from '../lib/files.ts';
import { STATE } from '../lib/paths.ts';
import { waitUntil } from '../lib/wait.ts';

const MOUNT = '/sys/fs/cgroup';
const RECORD = join(STATE, 'cgroups');
const NEEDED_CONTROLLERS = ['cpu', 'memory', 'pids'];

export interface Cgroups {
  version: 1 | 2;
  folders: string[];
}

/** Finds the cgroups to nest in, given the text of /proc/self/cgroup. */
export function parentCgroups(membership: string, subtreeControlOf: (folder: string) => string): Cgroups {
  const hierarchies = membership
    .trim()
    .split('\n')
    .map((line) => {
      const [, controllers = '', ...path] = line.split(':');
      return { controllers, folder: resolve(join(MOUNT, controllers.replace('name=', ''), path.join(':'))) };
    });
  const v1 = hierarchies.filter(({ controllers }) => controllers !== '');
  if (v1.some(({ controllers }) => controllers.split(',').includes('memory'))) {
    return { version: 1, folders: v1.map(({ folder }) => folder) };
  }

  // On v2 a cgroup that holds processes cannot share out controllers, so the nearest that does is used.
  const own = hierarchies.find(({ controllers }) => controllers === '')?.folder ?? MOUNT;
  for (let folder = own; folder.startsWith(MOUNT); folder = dirname(folder)) {
    const shared = subtreeControlOf(folder).trim().split(' ');
    if (NEEDED_CONTROLLERS.every((controller) => shared.includes(controller)))
      return { version: 2, folders: [folder] };
  }
  throw new Error(
    `Pods need cgroup controllers. Enable them: echo +cpu +memory +pids > ${MOUNT}/cgroup.subtree_control`,
  );
}

export async function createCgroups(): Promise<Cgroups> {
  const parents = parentCgroups(await readFile('/proc/self/cgroup', 'utf8'), (folder) =>
    readFileSync(join(folder, 'cgroup.subtree_control'), 'utf8'),
  );
  const folders = parents.folders.map((parent) => join(parent, CLUSTER_NAME));
  await writeFile(RECORD, JSON.stringify(folders));
  for (const folder of folders) {
    await mkdir(folder, { recursive: true });
    if (parents.version === 1) await inheritCpuset(folder);
  }
  return { version: parents.version, folders };
}

/** A new v1 cpuset has no processors and no memory, and refuses every process. */
async function inheritCpuset(folder: string): Promise<void> {
  for (const file of ['cpuset.cpus', 'cpuset.mems']) {
    const inherited = await readIfPresent(join(folder, '..', file));
    if (inherited !== undefined) await writeFile(join(folder, file), inherited);
  }
}

export async function removeCgroups(): Promise<void> {
  for (const folder of JSON.parse((await readIfPresent(RECORD)) ?? '[]') as string[]) {
    // A cgroup stays busy for a moment after its last process ends.
    await waitUntil(`${folder} is empty`, () =>
      removeTree(folder).then(
        () => true,
        () => !existsSync(folder),
      ),
    );
  }
}

async function removeTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) await removeTree(join(folder, entry.name));
  }
  await rmdir(folder);
}
