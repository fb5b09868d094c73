import { API_VERSION, type KubeObject } from '../api/meta.ts';
import type { Kube } from './client.ts';
import { EVENTS } from './resources.ts';

/** Records a Warning about one of Rollyard's objects, for `kubectl describe`. */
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
