// The configuration files of containerd, the pod network and the kubelet.
import { mkdir, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { KUBELET_SETTINGS } from '../cluster/provider.ts';
import { STATE } from '../lib/paths.ts';
import { run } from '../lib/run.ts';
import { CONFIG, DNS_IP, PKI, POD_CIDR } from './layout.ts';
import { CNI_PLUGINS } from './prerequisites.ts';
import { PAUSE_IMAGE } from './stand-ins.ts';

export const CONTAINERD_CONFIG = join(CONFIG, 'containerd.toml');
export const KUBELET_CONFIG = join(CONFIG, 'kubelet.json');
const CNI = join(CONFIG, 'cni');

const CONTAINERD = `version = 2
root = ${JSON.stringify(join(STATE, 'containerd'))}
# This plugin would create /opt/containerd on the host.
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${PAUSE_IMAGE}"
  # Root in a container may lack CAP_SYS_RESOURCE.
  restrict_oom_score_adj = true
  disable_apparmor = true
[plugins."io.containerd.grpc.v1.cri".cni]
  bin_dir = ${JSON.stringify(CNI)}
  conf_dir = ${JSON.stringify(CNI)}
`;

/** Routed rather than bridged, so that every packet between pods passes the node's forward hook. */
const POD_NETWORK = {
  cniVersion: '0.4.0',
  name: 'pods',
  plugins: [
    {
      type: 'ptp',
      ipam: { type: 'host-local', subnet: POD_CIDR, routes: [{ dst: '0.0.0.0/0' }] },
    },
    { type: 'network-policy' },
  ],
};

function kubelet(maxOpenFiles: number): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    ...KUBELET_SETTINGS,
    authentication: { anonymous: { enabled: false }, x509: { clientCAFile: join(PKI, 'ca.crt') } },
    authorization: { mode: 'Webhook' },
    cgroupDriver: 'cgroupfs',
    clusterDNS: [DNS_IP],
    clusterDomain: 'cluster.local',
    resolvConf: '',
    volumePluginDir: '/run/volume-plugins',
    failSwapOn: false,
    // No registry could give back a collected image, and how full the disk is, is its owner's business.
    imageGCHighThresholdPercent: 100,
    evictionHard: { 'memory.available': '100Mi' },
    // These three let the kubelet run without CAP_SYS_RESOURCE.
    maxOpenFiles,
    oomScoreAdj: 0,
    featureGates: { KubeletInUserNamespace: true },
  };
}

export async function writeConfig(): Promise<void> {
  await rm(CNI, { recursive: true, force: true });
  await mkdir(CNI, { recursive: true });
  for (const plugin of await readdir(CNI_PLUGINS))
    await symlink(join(CNI_PLUGINS, plugin), join(CNI, plugin));
  await symlink(join(import.meta.dirname, 'network-policy/cni-plugin.sh'), join(CNI, 'network-policy'));
  await writeFile(join(CNI, 'pods.conflist'), JSON.stringify(POD_NETWORK));
  await writeFile(CONTAINERD_CONFIG, CONTAINERD);
  const maxOpenFiles = Number(await run(['sh', '-c', 'ulimit -Hn']));
  await writeFile(KUBELET_CONFIG, JSON.stringify(kubelet(maxOpenFiles)));
}
