// Which volumes to create and delete.
import { join } from 'node:path';
import type { KubeObject } from '../../../operator/api/meta.ts';
import { STATE } from '../../lib/paths.ts';
import { NODE_NAME } from '../layout.ts';

/** As the StorageClass in add-ons.yaml names it. */
const PROVISIONER = 'local.rollyard.dev/volumes';
const WANTED_FROM = 'volume.kubernetes.io/storage-provisioner';
const MADE_BY = 'pv.kubernetes.io/provisioned-by';

export interface Claim extends KubeObject {
  spec: {
    accessModes: string[];
    storageClassName?: string;
    volumeName?: string;
    resources: { requests: { storage: string } };
  };
}

export interface Volume extends KubeObject {
  spec: { persistentVolumeReclaimPolicy: string };
  status?: { phase?: string };
}

export function needsVolume({ metadata, spec }: Claim): boolean {
  return (
    metadata.annotations?.[WANTED_FROM] === PROVISIONER && !spec.volumeName && !metadata.deletionTimestamp
  );
}

export function isAbandoned({ metadata, spec, status }: Volume): boolean {
  return (
    metadata.annotations?.[MADE_BY] === PROVISIONER &&
    status?.phase === 'Released' &&
    spec.persistentVolumeReclaimPolicy === 'Delete'
  );
}

export function folderOf(volumeName: string): string {
  return join(STATE, 'volumes', volumeName);
}

/** A `local` volume rather than a `hostPath`, because the kubelet applies `fsGroup` only to the former. */
export function volumeFor({ metadata: { name, namespace, uid }, spec }: Claim): {
  metadata: { name: string; annotations: object };
  spec: object;
} {
  const volumeName = `pvc-${uid}`;
  const onThisNode = { key: 'kubernetes.io/hostname', operator: 'In', values: [NODE_NAME] };
  return {
    metadata: { name: volumeName, annotations: { [MADE_BY]: PROVISIONER } },
    spec: {
      accessModes: spec.accessModes,
      capacity: { storage: spec.resources.requests.storage },
      claimRef: { name, namespace, uid },
      storageClassName: spec.storageClassName,
      persistentVolumeReclaimPolicy: 'Delete',
      local: { path: folderOf(volumeName) },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [onThisNode] }] } },
    },
  };
}
