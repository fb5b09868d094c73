import { fingerprint } from '../lib/fingerprint.ts';
import { ROOT } from '../lib/paths.ts';
import type { Command } from '../lib/run.ts';

/** Differs between clones, so that their clusters can run side by side. */
export const CLUSTER_NAME = `rollyard-${fingerprint(ROOT).slice(0, 6)}`;
export const DEFAULT_NAMESPACE = 'rollyard';
export const KUBERNETES_VERSION = '1.34.3';
export const KUBELET_SETTINGS = {
  maxPods: 250,
  podPidsLimit: 1024,
  // By default, a pod can overfill a volume for two minutes before it is evicted.
  volumeStatsAggPeriod: '10s',
};
/** containerd's client, for use in the node. */
export const CTR: Command = ['ctr', '--namespace=k8s.io'];

export interface Build {
  reference: string;
  dockerfile: string;
  target?: string;
  baseImages: string[];
}

/** A way to run a one-node cluster and to build images. */
export interface Provider {
  /** Leaves a usable cluster and its kubeconfig, whatever state it finds. */
  up(): Promise<void>;
  /** Ends the cluster's processes and keeps its data. */
  stop(): Promise<void>;
  /** Removes all that the provider made outside the state folder. */
  down(): Promise<void>;
  /** Wraps a command so that it runs in the node. */
  inNode(command: Command): Promise<Command>;
  /** For a node that can reach no registry. */
  supplyExampleImages?(): Promise<void>;
  /** Changes whenever the base image does. */
  baseImageVersion(name: string): Promise<string>;
  /** Needs no running cluster. */
  build(build: Build): Promise<void>;
  /** Gives the node an image that has been built. */
  load(reference: string): Promise<void>;
  /** Sends one to a registry, with the credentials of `docker login`, and returns its digest there. */
  push(reference: string, destination: string): Promise<string>;
}

export function buildFlags({ reference, dockerfile, target }: Omit<Build, 'baseImages'>): Command {
  return ['--tag', reference, '--file', dockerfile, ...(target ? ['--target', target] : [])];
}
