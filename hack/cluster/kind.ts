import { stringify } from 'yaml';
import { step } from '../lib/progress.ts';
import { run, succeeds } from '../lib/run.ts';
import { waitUntil } from '../lib/wait.ts';
import {
  buildFlags,
  CLUSTER_NAME,
  DEFAULT_NAMESPACE,
  KUBELET_SETTINGS,
  KUBERNETES_VERSION,
  type Provider,
} from './provider.ts';

const NODE_CONTAINER = `${CLUSTER_NAME}-control-plane`;
const BUILT_HERE = `rollyard.dev/cluster=${CLUSTER_NAME}`;
const NAMED = ['--name', CLUSTER_NAME];

const CONFIG = {
  apiVersion: 'kind.x-k8s.io/v1alpha4',
  kind: 'Cluster',
  nodes: [{ role: 'control-plane', image: `kindest/node:v${KUBERNETES_VERSION}` }],
  kubeadmConfigPatches: [stringify({ kind: 'KubeletConfiguration', ...KUBELET_SETTINGS })],
};

/** Kubernetes in a Docker container. It brings its own DNS, volumes and NetworkPolicy enforcement. */
export const kind: Provider = {
  async up() {
    const clusters = (await run(['kind', 'get', 'clusters'])).split('\n');
    if (clusters.includes(CLUSTER_NAME)) {
      await run(['docker', 'start', NODE_CONTAINER]);
    } else {
      const create = ['kind', 'create', 'cluster', ...NAMED, '--config=-', '--wait=3m'];
      await step('Creating a kind cluster', () => run(create, { input: stringify(CONFIG) }));
    }
    await run(['kind', 'export', 'kubeconfig', ...NAMED]);
    await run(['kubectl', 'config', 'set-context', '--current', '--namespace', DEFAULT_NAMESPACE]);
    await waitUntil('the API server answers', () => succeeds(['kubectl', 'get', '--raw=/readyz']));
  },

  async stop() {
    await run(['docker', 'stop', NODE_CONTAINER]);
  },

  async down() {
    await run(['kind', 'delete', 'cluster', ...NAMED]);
    await run(['docker', 'image', 'prune', '--all', '--force', `--filter=label=${BUILT_HERE}`]);
  },

  inNode: async (command) => ['docker', 'exec', '--interactive', NODE_CONTAINER, ...command],

  async baseImageVersion(name) {
    const inspect = ['docker', 'image', 'inspect', '--format={{.Id}}', name];
    if (!(await succeeds(inspect))) await step(`Pulling ${name}`, () => run(['docker', 'pull', name]));
    return run(inspect);
  },

  async build(build) {
    const command = ['docker', 'build', ...buildFlags(build), `--label=${BUILT_HERE}`, '.'];
    await step(`Building ${build.reference}`, () => run(command));
  },

  async load(reference) {
    await run(['kind', 'load', 'docker-image', ...NAMED, reference]);
  },

  async push(reference, destination) {
    await run(['docker', 'tag', reference, destination]);
    const output = await run(['docker', 'push', destination]);
    const digest = /digest: (sha256:[0-9a-f]{64})/.exec(output)?.[1];
    if (!digest) throw new Error(`Docker named no digest for ${destination}:\n${output}`);
    return digest;
  },
};
