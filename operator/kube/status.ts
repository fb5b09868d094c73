import { API_VERSION, type KubeObject, type Resource } from '../api/meta.ts';
import type { Kube } from './client.ts';
import { EVENTS } from './resources.ts';

/** Writes status fields, or rejects with a 409 if the object has changed since it was read. */
export function writeStatus<T extends KubeObject>(
  kube: Kube,
  resource: Resource<T>,
  { metadata }: T,
  status: object,
): Promise<T> {
  return kube.patch(
    resource,
    metadata,
    { metadata: { resourceVersion: metadata.resourceVersion }, status },
    'status',
  );
}

export async function warn(
  kube: Kube,
  kind: string,
  { metadata }: KubeObject,
  { reason, message }: { reason?: string; message?: string },
): Promise<void> {
  const { name, namespace, uid } = metadata;
  const now = new Date().toISOString();
  await kube.create(EVENTS, namespace, {
    metadata: { generateName: `${name}-` },
    involvedObject: { apiVersion: API_VERSION, kind, name, namespace, uid },
    type: 'Warning',
    reason,
    message,
    source: { component: 'rollyard' },
    count: 1,
    firstTimestamp: now,
    lastTimestamp: now,
  });
}
