import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { workspaceBytes, type Environment, type EnvironmentSpec } from '../../api/environment.ts';
import { ownedBy } from '../../api/meta.ts';
import { fingerprint } from '../fingerprint.ts';
import { containersOf, type Installation } from './containers.ts';
import { LABELS } from './facts.ts';
import type { Variant } from './variant.ts';
import { volumesFor } from './volumes.ts';

/** The chart makes this account in each namespace, and its admission policy confines it. */
const GRADER_ACCOUNT = 'rollyard-grader';
const SHARED_GROUP = 1000;
const DISK = 'ephemeral-storage';

const SAFE_TO_EVICT = 'cluster-autoscaler.kubernetes.io/safe-to-evict';
export const DO_NOT_DISRUPT = { [SAFE_TO_EVICT]: 'false', 'karpenter.sh/do-not-disrupt': 'true' };

/** A mesh's proxy would be one more listener that the agent can reach. */
export const NO_MESH = {
  labels: { 'sidecar.istio.io/inject': 'false', 'istio.io/dataplane-mode': 'none' },
  annotations: { 'linkerd.io/inject': 'disabled' },
};

/** Nothing listens there, so a lookup fails at once instead of waiting on the NetworkPolicy. */
const NO_DNS = { dnsPolicy: 'None', dnsConfig: { nameservers: ['127.0.0.1'] } };

export interface PodTemplate {
  metadata: { labels: Record<string, string>; [field: string]: unknown };
  spec: V1PodSpec;
}

export function podTemplate(
  environment: Environment,
  installation: Installation,
  variant?: Variant,
): PodTemplate {
  const { name, uid } = environment.metadata;
  const spec = podSpec(environment.spec, installation, variant);
  return {
    metadata: {
      generateName: `${name}-`,
      ownerReferences: ownedBy('Environment', environment),
      labels: {
        [LABELS.environment]: name,
        ...(variant && { [LABELS.variant]: variant.id }),
        [LABELS.template]: fingerprint([uid, spec]),
        ...NO_MESH.labels,
      },
      annotations: { [SAFE_TO_EVICT]: 'true', ...NO_MESH.annotations },
    },
    spec,
  };
}

function podSpec(spec: EnvironmentSpec, installation: Installation, variant?: Variant): V1PodSpec {
  const { containers, initContainers } = containersOf(spec, installation, variant);
  const { volumes, diskBytes } = volumesFor(containers, workspaceBytes(spec));
  return {
    containers: withRoomForVolumes(containers, diskBytes),
    initContainers,
    volumes,
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 2,
    serviceAccountName: GRADER_ACCOUNT,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    ...(!spec.network.dns && NO_DNS),
    securityContext: { fsGroup: SHARED_GROUP, seccompProfile: { type: 'RuntimeDefault' } },
    imagePullSecrets: pullSecretsFor(spec, installation.pullSecrets),
    runtimeClassName: spec.runtimeClassName,
    ...spec.scheduling,
  };
}

/** Every pod also runs the grader's image, which may come from another registry than the Environment's. */
export function pullSecretsFor({ images }: EnvironmentSpec, ofChart: string[] = []): { name: string }[] {
  return [...new Set([...images.pullSecrets, ...ofChart])].map((name) => ({ name }));
}

/** The kubelet holds the volumes against the sum of the containers' disk limits, if there are any. The sidecar's makes up for them. */
function withRoomForVolumes(containers: V1Container[], bytes: number): V1Container[] {
  if (!containers.some(({ resources }) => resources?.limits?.[DISK])) return containers;
  return containers.map((container) => {
    const { requests, limits } = container.resources ?? {};
    const resources = {
      requests: { [DISK]: '0', ...requests },
      limits: { [DISK]: String(bytes), ...limits },
    };
    return container.name === 'grader' ? { ...container, resources } : container;
  });
}
