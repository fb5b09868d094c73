import { expect, test } from '@jest/globals';
import { parentCgroups, type Cgroups } from '../../../hack/native/cgroups.ts';

const subtreeControl: Record<string, string> = {
  '/sys/fs/cgroup': 'cpuset cpu io memory pids\n',
  '/sys/fs/cgroup/ci.slice': 'cpu memory pids\n',
  '/sys/fs/cgroup/user.slice': 'memory pids\n',
};

test.each<[string, string, Cgroups]>([
  [
    "v1 nests in each of the caller's own cgroups",
    '3:name=systemd:/job\n2:cpu,cpuacct:/\n1:memory:/a:b\n0::/job\n',
    {
      version: 1,
      folders: ['/sys/fs/cgroup/systemd/job', '/sys/fs/cgroup/cpu,cpuacct', '/sys/fs/cgroup/memory/a:b'],
    },
  ],
  [
    'v2 stays in the nearest cgroup that shares out controllers',
    '0::/ci.slice/job.scope\n',
    { version: 2, folders: ['/sys/fs/cgroup/ci.slice'] },
  ],
  [
    'v2 passes over one that shares too few',
    '0::/user.slice/login.scope\n',
    { version: 2, folders: ['/sys/fs/cgroup'] },
  ],
  [
    'a stray v1 hierarchy does not make a host v1',
    '1:net_cls:/\n0::/\n',
    { version: 2, folders: ['/sys/fs/cgroup'] },
  ],
])('%s', (_name, membership, want) => {
  expect(parentCgroups(membership, (folder) => subtreeControl[folder] ?? '')).toEqual(want);
});

test('v2 without controllers says how to enable them', () => {
  expect(() => parentCgroups('0::/\n', () => '')).toThrow('cgroup.subtree_control');
});
