// The node is a process tree in namespaces of its own. When its process 1 ends, so does every pod,
// mount and network link in it.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, open, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../lib/files.ts';
import { ROOT, STATE } from '../lib/paths.ts';
import type { Command } from '../lib/run.ts';
import { waitUntil } from '../lib/wait.ts';
import { createCgroups, removeCgroups } from './cgroups.ts';
import { LOGS, NODE_IP, NODE_NAME, SERVICE_CIDR } from './layout.ts';

const PID_FILE = join(STATE, 'pid');
const INIT = join(import.meta.dirname, 'init.sh');
const NAMESPACES = ['--net', '--mount', '--pid', '--uts', '--ipc'];

export const INIT_LOG = join(LOGS, 'init.log');

/** The host's id for the node's process 1, while the node runs. */
export async function findInit(): Promise<number | undefined> {
  const launcher = await readIfPresent(PID_FILE);
  if (!launcher) return undefined;
  // After a reboot the recorded id may belong to anything.
  const commandLine = await readIfPresent(`/proc/${launcher}/cmdline`);
  if (!commandLine?.split('\0').includes(INIT)) return undefined;
  return Number(await readIfPresent(`/proc/${launcher}/task/${launcher}/children`)) || undefined;
}

export async function startNode(hostPort: number): Promise<void> {
  await removeCgroups();
  const cgroups = await createCgroups();
  await mkdir(LOGS, { recursive: true });
  await using log = await open(INIT_LOG, 'w');
  await using hostNetwork = await open('/proc/self/ns/net');
  const supervisor = [process.execPath, join(import.meta.dirname, 'supervisor.ts'), String(hostPort)];
  const launcher = spawn('unshare', [...NAMESPACES, '--kill-child', '--mount-proc', INIT, ...supervisor], {
    cwd: ROOT,
    detached: true,
    stdio: ['ignore', log.fd, log.fd, hostNetwork.fd],
    // The caller's proxies and credentials stay outside.
    env: {
      PATH: process.env.PATH,
      CGROUP_VERSION: String(cgroups.version),
      CGROUPS: cgroups.folders.join('\n'),
      STATE,
      NODE_NAME,
      NODE_IP,
      SERVICE_CIDR,
    },
  });
  launcher.unref();
  await writeFile(PID_FILE, String(launcher.pid));
  await waitUntil(
    'the node starts',
    async () => launcher.exitCode !== null || (await findInit()) !== undefined,
  );
}

export async function stopNode(): Promise<void> {
  const init = await findInit();
  if (init !== undefined) {
    process.kill(init, 'SIGKILL');
    await waitUntil('the node has stopped', () => !existsSync(`/proc/${init}`));
  }
  await removeCgroups();
}

export async function inNode(command: Command): Promise<Command> {
  const init = await findInit();
  if (init === undefined) throw new Error('The local cluster is not running. Run "make cluster".');
  return ['nsenter', `--target=${init}`, ...NAMESPACES, '--cgroup', '--wd', ...command];
}
