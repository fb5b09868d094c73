import type { ContainerPort, Endpoint, Labels } from './model.ts';

export interface Pod {
  metadata: { uid: string; namespace: string; labels?: Labels };
  spec: { hostNetwork?: boolean; containers: { ports?: ContainerPort[] }[] };
  status?: { phase?: string; podIP?: string };
}

/** `assigned` has the addresses that the CNI plugin reported, by pod UID. A pod's status lags behind it. */
export function endpointsOf(pods: Pod[], assigned: ReadonlyMap<string, string>): Endpoint[] {
  return pods.flatMap(({ metadata: { uid, namespace, labels = {} }, spec, status }) => {
    const ip = assigned.get(uid) ?? status?.podIP;
    // A finished pod still shows its address, which another pod may have by now.
    const finished = status?.phase === 'Succeeded' || status?.phase === 'Failed';
    if (ip === undefined || finished || spec.hostNetwork) return [];
    return [{ ip, namespace, labels, ports: spec.containers.flatMap(({ ports = [] }) => ports) }];
  });
}
