// The limits under which any of Rollyard's containers runs.
import type { V1Container, V1EnvVar, V1SecurityContext } from '@kubernetes/client-node';
import type { Resources } from '../../api/container.ts';
import type { EnvironmentSpec } from '../../api/environment.ts';
import type { VolumeName } from './volumes.ts';

/** Enough to install packages. Without NET_RAW, root cannot listen in on the sidecar. */
const ROOT_CAPABILITIES = [
  'AUDIT_WRITE',
  'CHOWN',
  'DAC_OVERRIDE',
  'FOWNER',
  'FSETID',
  'KILL',
  'NET_BIND_SERVICE',
  'SETGID',
  'SETPCAP',
  'SETUID',
  'SYS_CHROOT',
];

const DEFAULT_MEMORY = '1Gi';

type Mounts = Partial<Record<VolumeName, string>>;

export interface Plan extends Omit<V1Container, 'resources'> {
  user: number;
  resources: Resources;
  writable?: boolean;
  writes?: Mounts;
  reads?: Mounts;
}

export function container(plan: Plan, { images, workspaceSize }: EnvironmentSpec): V1Container {
  const { user, resources, writable = false, writes = {}, reads = {}, ...rest } = plan;
  const mounts = (paths: Mounts, readOnly?: true): NonNullable<V1Container['volumeMounts']> =>
    Object.entries(paths).map(([name, mountPath]) => ({ name, mountPath, readOnly }));
  // Whatever else a user sets, an agent cannot take all of a node's memory or disk.
  const bounded = {
    requests: { ...(writable && { 'ephemeral-storage': '0' }), ...resources.requests },
    limits: {
      memory: resources.requests?.memory ?? DEFAULT_MEMORY,
      ...(writable && { 'ephemeral-storage': workspaceSize }),
      ...resources.limits,
    },
  };
  return {
    ...rest,
    imagePullPolicy: images.pullPolicy,
    resources: bounded as V1Container['resources'],
    volumeMounts: [...mounts(writes), ...mounts(reads, true), ...(rest.volumeMounts ?? [])],
    // This is a file on the node that no limit covers, so it goes where only root can reach it.
    terminationMessagePath: '/root/termination-log',
    securityContext: {
      ...confinedAs(user),
      ...(user === 0 && { capabilities: { drop: ['ALL'], add: ROOT_CAPABILITIES } }),
      readOnlyRootFilesystem: !writable,
    },
  };
}

export function confinedAs(user: number): V1SecurityContext {
  return {
    runAsUser: user,
    runAsGroup: user,
    runAsNonRoot: user !== 0,
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
  };
}

export function fromField(name: string, fieldPath: string): V1EnvVar {
  return { name, valueFrom: { fieldRef: { fieldPath } } };
}
