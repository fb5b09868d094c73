// A scheduler and kubelets that take no time. They bind each pod, start its sidecar, and finish its deletion.
import { randomBytes } from 'node:crypto';
import { digestOf } from '../../operator/api/digest.ts';
import { hasStatus } from '../../operator/api/http.ts';
import { pathOf } from '../../operator/api/meta.ts';
import { trimPod } from '../../operator/controllers/trim.ts';
import { Cache } from '../../operator/kube/cache.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { PODS, type Pod } from '../../operator/kube/resources.ts';
import { NAMESPACE } from './release.ts';
import type { Sidecars } from './sidecars.ts';

const PODS_PER_NODE = 50;
const CONDITIONS = ['PodReadyToStartContainers', 'Initialized', 'Ready', 'ContainersReady', 'PodScheduled'];

export async function startNodes(admin: Kube, sidecars: Sidecars) {
  const pods = new Cache(admin, PODS, [{ namespace: NAMESPACE }], (pod) =>
    pod.spec!.nodeName ? trimPod(pod) : pod,
  );
  /** By the pod's UID. */
  const addresses = new Map<string, string>();
  let count = 0;

  function freeAddress(): string {
    const address = `127.1.${Math.floor(++count / 250)}.${(count % 250) + 1}`;
    return sidecars.has(address) ? freeAddress() : address;
  }

  async function start(pod: Pod) {
    const { name, uid } = pod.metadata;
    const address = pod.status?.podIP ?? freeAddress();
    addresses.set(uid, address);
    sidecars.start(address, { name, uid });
    if (pod.spec!.nodeName) return;
    const binding = { metadata: { name }, target: { name: `node-${Math.floor(count / PODS_PER_NODE)}` } };
    await admin.request({ method: 'POST', path: `${pathOf(PODS, pod.metadata)}/binding` }, binding);
    await admin.patch(PODS, pod.metadata, { status: runningStatus(pod, address) }, 'status');
  }

  async function stop({ metadata }: Pod) {
    sidecars.stop(addresses.get(metadata.uid)!);
    addresses.delete(metadata.uid);
    await admin.request({ method: 'DELETE', path: pathOf(PODS, metadata) }, { gracePeriodSeconds: 0 });
  }

  pods.onChange((pod, change, former) => {
    const isGoing = change === 'gone' || pod.metadata.deletionTimestamp;
    if (isGoing && addresses.has(pod.metadata.uid)) void stop(pod).catch(unlessGone);
    else if (!isGoing && !former) void start(pod).catch(unlessGone);
  });
  await pods.start({ onError: console.error });
  return pods;
}

function unlessGone(error: unknown) {
  if (!hasStatus(error, 404, 409)) throw error;
}

/** Every field that a real kubelet writes. */
function runningStatus({ spec }: Pod, podIP: string) {
  const [now, hostIP] = [new Date().toISOString(), '127.0.0.1'];
  return {
    phase: 'Running',
    observedGeneration: 1,
    startTime: now,
    hostIP,
    hostIPs: [{ ip: hostIP }],
    podIP,
    podIPs: [{ ip: podIP }],
    conditions: CONDITIONS.map((type) => ({
      type,
      status: 'True',
      lastTransitionTime: now,
      observedGeneration: 1,
    })),
    containerStatuses: spec!.containers.map(({ name, image, resources, volumeMounts }) => ({
      name,
      image,
      imageID: digestOf(image!),
      containerID: `containerd://${randomBytes(32).toString('hex')}`,
      state: { running: { startedAt: now } },
      ready: true,
      started: true,
      restartCount: 0,
      resources,
      allocatedResources: resources?.requests,
      volumeMounts: volumeMounts?.map(({ name, mountPath }) => ({ name, mountPath })),
    })),
  };
}
