// The command line of every process in the node.
import { join } from 'node:path';
import { STATE } from '../lib/paths.ts';
import type { Command } from '../lib/run.ts';
import { CONTAINERD_CONFIG, KUBELET_CONFIG } from './config.ts';
import { kubeconfigOf, type Component } from './credentials.ts';
import { API_PORT, NODE_IP, nodeTool, PKI, POD_CIDR, SERVICE_CIDR } from './layout.ts';

export interface Daemon {
  name: string;
  command: Command;
}

type Flags = Record<string, string | number | boolean>;

/** On the node's loopback, which neither pods nor the host share. */
const ETCD_URL = 'https://127.0.0.1:2379';
const RELAY_SOCKET = '/run/api.sock';
/** Bound there by init.sh. */
const HOST_NETWORK = '/run/host-network';

const pki = (file: string): string => join(PKI, file);

function tool(name: string, flags: Flags): Daemon {
  return {
    name,
    command: [nodeTool(name), ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)],
  };
}

function client(name: Component, flags: Flags): Daemon {
  return tool(name, { kubeconfig: kubeconfigOf(name), ...flags });
}

function addOn(name: Component): Daemon {
  const script = join(import.meta.dirname, name, 'main.ts');
  return { name, command: ['env', `KUBECONFIG=${kubeconfigOf(name)}`, process.execPath, script] };
}

/** The only way in. It crosses between the two networks as a Unix socket, so it opens no way out. */
function relay(hostPort: number): Daemon[] {
  const socat = ['socat', '-b65536'];
  const listen = 'fork,backlog=1024';
  const inHostNetwork = ['nsenter', `--net=${HOST_NETWORK}`];
  return [
    {
      name: 'relay-host',
      command: [
        ...inHostNetwork,
        ...socat,
        `TCP4-LISTEN:${hostPort},bind=127.0.0.1,reuseaddr,nodelay,${listen}`,
        `UNIX-CONNECT:${RELAY_SOCKET}`,
      ],
    },
    {
      name: 'relay-node',
      command: [
        ...socat,
        `UNIX-LISTEN:${RELAY_SOCKET},unlink-early,${listen}`,
        `TCP4:127.0.0.1:${API_PORT},nodelay`,
      ],
    },
  ];
}

/** Those that need no API server. */
export function foundation(hostPort: number): Daemon[] {
  return [
    ...relay(hostPort),
    { name: 'containerd', command: ['containerd', `--config=${CONTAINERD_CONFIG}`] },
    tool('etcd', {
      'data-dir': join(STATE, 'etcd'),
      'listen-client-urls': ETCD_URL,
      'advertise-client-urls': ETCD_URL,
      'client-cert-auth': true,
      'trusted-ca-file': pki('etcd/ca.crt'),
      'cert-file': pki('etcd/server.crt'),
      'key-file': pki('etcd/server.key'),
      // Without this, a watch on a quiet resource gets no bookmarks and looks dead.
      'experimental-watch-progress-notify-interval': '5s',
      // Otherwise an image build on the same disk stalls every write to the API.
      'unsafe-no-fsync': true,
    }),
    tool('kube-apiserver', {
      'advertise-address': NODE_IP,
      'secure-port': API_PORT,
      'service-cluster-ip-range': SERVICE_CIDR,
      'allow-privileged': true,
      'authorization-mode': 'Node,RBAC',
      'enable-admission-plugins': 'NodeRestriction',
      'client-ca-file': pki('ca.crt'),
      'tls-cert-file': pki('apiserver.crt'),
      'tls-private-key-file': pki('apiserver.key'),
      'etcd-servers': ETCD_URL,
      'etcd-cafile': pki('etcd/ca.crt'),
      'etcd-certfile': pki('apiserver-etcd-client.crt'),
      'etcd-keyfile': pki('apiserver-etcd-client.key'),
      'kubelet-client-certificate': pki('apiserver-kubelet-client.crt'),
      'kubelet-client-key': pki('apiserver-kubelet-client.key'),
      'kubelet-preferred-address-types': 'InternalIP',
      'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
      // Otherwise a pod's token is taken for a year, which would hide a service that never reads its new one.
      'service-account-extend-token-expiration': false,
      'service-account-key-file': pki('sa.pub'),
      'service-account-signing-key-file': pki('sa.key'),
    }),
  ];
}

export function apiClients(): Daemon[] {
  const alone = { 'leader-elect': false, 'secure-port': 0 };
  return [
    client('kube-controller-manager', {
      ...alone,
      'use-service-account-credentials': true,
      'root-ca-file': pki('ca.crt'),
      'service-account-private-key-file': pki('sa.key'),
      'flex-volume-plugin-dir': '/run/volume-plugins',
    }),
    client('kube-scheduler', alone),
    client('kubelet', { config: KUBELET_CONFIG, 'node-ip': NODE_IP }),
    client('kube-proxy', {
      'proxy-mode': 'iptables',
      'cluster-cidr': POD_CIDR,
      'healthz-bind-address': '127.0.0.1:10256',
      // Localhost node ports would let pods route to the node's loopback.
      'iptables-localhost-nodeports': false,
      // Zero leaves each of these as the machine has it.
      'oom-score-adj': 0,
      'conntrack-max-per-core': 0,
      'conntrack-tcp-timeout-established': 0,
      'conntrack-tcp-timeout-close-wait': 0,
    }),
    addOn('network-policy'),
    addOn('volumes'),
  ];
}
