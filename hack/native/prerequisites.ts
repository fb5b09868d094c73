import { copyFile, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KUBERNETES_VERSION } from '../cluster/provider.ts';
import { installConda } from '../lib/conda.ts';
import { readIfPresent } from '../lib/files.ts';
import { installPackages } from '../lib/packages.ts';
import { STATE } from '../lib/paths.ts';
import { step } from '../lib/progress.ts';
import { run } from '../lib/run.ts';
import { NODE_TOOLS, nodeTool } from './layout.ts';

export const DEBIAN_SUITE = 'trixie';
export const CNI_PLUGINS = '/usr/lib/cni';
export const COREDNS_VERSION = '1.8.4';

const SYSTEM_PACKAGES = {
  buildah: 'buildah',
  catatonit: 'catatonit',
  conntrack: 'conntrack',
  containerd: 'containerd',
  'containernetworking-plugins': `${CNI_PLUGINS}/ptp`,
  curl: 'curl',
  'debian-archive-keyring': '/usr/share/keyrings/debian-archive-keyring.gpg',
  iproute2: 'ip',
  iptables: 'iptables',
  mmdebstrap: 'mmdebstrap',
  netavark: '/usr/lib/podman/netavark',
  nftables: 'nft',
  runc: 'runc',
  skopeo: 'skopeo',
  socat: 'socat',
};

const CONDA_PACKAGES = [
  `kubernetes-server=${KUBERNETES_VERSION}`,
  `kubernetes-node=${KUBERNETES_VERSION}`,
  `coredns=${COREDNS_VERSION}`,
];

export async function installSystemPackages(): Promise<void> {
  await installPackages(
    SYSTEM_PACKAGES,
    () => 'No Docker engine answers, and this is not Debian. Install and start Docker.',
  );
}

export async function installNodeTools(): Promise<void> {
  const stamp = join(NODE_TOOLS, 'stamp');
  const wanted = [...CONDA_PACKAGES, DEBIAN_SUITE].join(' ');
  if ((await readIfPresent(stamp)) === wanted) return;
  await step(`Fetching Kubernetes ${KUBERNETES_VERSION} and etcd`, async () => {
    await installConda(NODE_TOOLS, CONDA_PACKAGES);
    // conda-forge has only etcd 3.4, on which watches of a quiet resource fail.
    await using unpacked = await mkdtempDisposable(join(STATE, 'etcd-'));
    await run(['mmdebstrap', '--variant=extract', '--include=etcd-server', DEBIAN_SUITE, unpacked.path]);
    await copyFile(join(unpacked.path, 'usr/bin/etcd'), nodeTool('etcd'));
    await writeFile(stamp, wanted);
  });
}
