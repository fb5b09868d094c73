// Certificates and kubeconfigs, made by kubeadm. Each component has a key and an identity of its own.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { CLUSTER_NAME, DEFAULT_NAMESPACE, KUBERNETES_VERSION } from '../cluster/provider.ts';
import { KUBECONFIG } from '../lib/paths.ts';
import { run } from '../lib/run.ts';
import { API_PORT, CONFIG, NODE_IP, NODE_NAME, nodeTool, PKI, SERVICE_CIDR } from './layout.ts';

interface Identity {
  user: string;
  group?: string;
}

const ADMIN: Identity = { user: 'admin', group: 'system:masters' };

const COMPONENTS = {
  'kube-controller-manager': { user: 'system:kube-controller-manager' },
  'kube-scheduler': { user: 'system:kube-scheduler' },
  'kube-proxy': { user: 'system:kube-proxy' },
  kubelet: { user: `system:node:${NODE_NAME}`, group: 'system:nodes' },
  'network-policy': { user: 'network-policy' },
  volumes: { user: 'volumes' },
} satisfies Record<string, Identity>;

export type Component = keyof typeof COMPONENTS;

const KUBEADM_CONFIG = join(CONFIG, 'kubeadm.yaml');
const KUBEADM_DOCUMENTS = [
  {
    kind: 'InitConfiguration',
    localAPIEndpoint: { advertiseAddress: NODE_IP, bindPort: API_PORT },
    nodeRegistration: { name: NODE_NAME, criSocket: 'unix:///run/containerd/containerd.sock' },
  },
  {
    kind: 'ClusterConfiguration',
    clusterName: CLUSTER_NAME,
    kubernetesVersion: KUBERNETES_VERSION,
    certificatesDir: PKI,
    encryptionAlgorithm: 'ECDSA-P256',
    networking: { serviceSubnet: SERVICE_CIDR },
    apiServer: { certSANs: ['127.0.0.1'] },
  },
];

export function kubeconfigOf(component: Component): string {
  return join(PKI, `${component}.kubeconfig`);
}

/** Keeps the certificate authorities of an earlier start, and issues fresh client certificates. */
export async function writeCredentials(hostPort: number): Promise<void> {
  await mkdir(CONFIG, { recursive: true });
  const documents = KUBEADM_DOCUMENTS.map((body) =>
    stringify({ apiVersion: 'kubeadm.k8s.io/v1beta4', ...body }),
  );
  await writeFile(KUBEADM_CONFIG, documents.join('---\n'));
  await kubeadm('init', 'phase', 'certs', 'all');

  for (const [component, identity] of Object.entries(COMPONENTS)) {
    await writeKubeconfig(kubeconfigOf(component as Component), identity);
  }
  await writeKubeconfig(KUBECONFIG, ADMIN);
  await run(['kubectl', 'config', 'set-cluster', CLUSTER_NAME, `--server=https://127.0.0.1:${hostPort}`]);
  await run(['kubectl', 'config', 'set-context', '--current', `--namespace=${DEFAULT_NAMESPACE}`]);
}

async function writeKubeconfig(path: string, { user, group }: Identity): Promise<void> {
  const kubeconfig = await kubeadm(
    'kubeconfig',
    'user',
    `--client-name=${user}`,
    ...(group ? [`--org=${group}`] : []),
  );
  await writeFile(path, kubeconfig, { mode: 0o600 });
}

function kubeadm(...words: string[]): Promise<string> {
  return run([nodeTool('kubeadm'), ...words, `--config=${KUBEADM_CONFIG}`]);
}
