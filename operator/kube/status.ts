import type { KubeObject, Resource } from '../api/meta.ts';
import type { Kube } from './client.ts';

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
