import type { V1Container, V1Volume } from '@kubernetes/client-node';
import { MAX_SCRIPT_HIDDEN_BYTES, MiB } from '../../api/limits.ts';

const PIPES = { inMemory: MiB };
const SHARED_MEMORY = { inMemory: 64 * MiB };
const LIKE_WORKSPACE = { onDisk: 'workspaceSize' } as const;

const SCRATCH = {
  kit: { onDisk: 64 * MiB },
  workspace: LIKE_WORKSPACE,
  'env-tmp': LIKE_WORKSPACE,
  'env-shm': SHARED_MEMORY,
  'env-pipes': PIPES,
  'env-sshd': PIPES,
  'sandbox-tmp': { onDisk: 1024 * MiB },
  'sandbox-shm': SHARED_MEMORY,
  'sandbox-pipes': PIPES,
  check: { onDisk: MAX_SCRIPT_HIDDEN_BYTES + 64 * MiB },
  submission: LIKE_WORKSPACE,
  calls: SHARED_MEMORY,
  'arena-workspace': LIKE_WORKSPACE,
  'arena-tmp': LIKE_WORKSPACE,
  'arena-shm': SHARED_MEMORY,
  'arena-pipes': PIPES,
};

export type VolumeName = keyof typeof SCRATCH | 'token';

const TOKEN: V1Volume = {
  name: 'token',
  projected: {
    sources: [
      { serviceAccountToken: { path: 'token', expirationSeconds: 3600 } },
      { configMap: { name: 'kube-root-ca.crt', items: [{ key: 'ca.crt', path: 'ca.crt' }] } },
    ],
  },
};

/** Those that some container mounts, and the most that they can take of the node's disk. */
export function volumesFor(
  containers: V1Container[],
  workspaceBytes: number,
): { volumes: V1Volume[]; diskBytes: number } {
  const mounted = new Set(
    containers.flatMap(({ volumeMounts = [] }) => volumeMounts.map(({ name }) => name)),
  );
  const used = Object.entries(SCRATCH)
    .filter(([name]) => mounted.has(name))
    .map(([name, room]) =>
      'inMemory' in room
        ? { name, medium: 'Memory', bytes: room.inMemory }
        : { name, bytes: room.onDisk === 'workspaceSize' ? workspaceBytes : room.onDisk },
    );
  return {
    volumes: [
      ...used.map(({ name, medium, bytes }) => ({
        name,
        emptyDir: { medium, sizeLimit: `${bytes / MiB}Mi` },
      })),
      TOKEN,
    ],
    diskBytes: used.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}
