// A kubelet and the sidecars of its pods. The real sidecar's decisions have property tests of their own.
import { forfeit } from '../../../operator/api/result.ts';
import { isFinished } from '../../../operator/api/rollout.ts';
import { finishedStatus, gradingStatus } from '../../../operator/api/status.ts';
import type { ApiServer } from './api-server.ts';

const CONTAINERS = ['grader', 'sandbox', 'env'];

/** What each episode has earned, so that any reward can be checked. */
export const rewardFor = (seed: number) => (seed % 4) / 4;
const breaksTheScript = (seed: number) => seed % 8 === 0;

export class Node {
  /** By the pod's UID, which is also its address. */
  readonly sidecars = new Map<string, any>();
  readonly #api: ApiServer;
  readonly #later: (mostMs: number, action: () => void) => void;

  constructor(api: ApiServer, later: (mostMs: number, action: () => void) => void) {
    this.#api = api;
    this.#later = later;
    api.listeners.add(({ plural, type, object: { metadata } }) => {
      if (plural === 'pods' && type === 'ADDED') later(1500, () => this.#start(metadata));
      if (plural === 'pods' && type === 'DELETED') this.sidecars.delete(metadata.uid);
    });
  }

  obey(address: string, order: any) {
    const sidecar = this.sidecars.get(address);
    if (!sidecar) throw new Error('ECONNREFUSED');
    const { phase } = sidecar.state;
    if (order.kind === 'retire' && phase === 'warm') sidecar.state = { phase: 'retired' };
    if (order.kind === 'assign' && phase === 'warm') {
      const { rollout, task, timeoutSeconds } = (sidecar.assignment = order.assignment);
      sidecar.state = { phase: 'staged', rollout, taskDigest: task.digest, networkPolicy: 'Enforced' };
      setTimeout(() => this.#end(sidecar, 'TimedOut'), timeoutSeconds * 1000);
    }
    if (order.kind === 'submit') this.#end(sidecar, 'Submitted');
    if (order.kind === 'death') this.#end(sidecar, 'EnvironmentDied');
    return sidecar.state;
  }

  kill(podName: string, container: string) {
    const pod = this.#api.get('pods', podName);
    if (!pod?.status) return;
    if (container === 'grader') this.sidecars.delete(pod.metadata.uid);
    const containerStatuses = pod.status.containerStatuses.map((status) =>
      status.name === container ? { ...status, state: { terminated: { exitCode: 137 } } } : status,
    );
    this.#api.patch('pods', podName, { status: { containerStatuses } }, 'kubelet');
  }

  #start({ name, uid }) {
    if (!this.#api.get('pods', name)) return;
    this.sidecars.set(uid, { podName: name, podUID: uid, state: { phase: 'warm' } });
    const containerStatuses = CONTAINERS.map((container) => ({
      name: container,
      image: container,
      state: { running: {} },
    }));
    this.#api.patch('pods', name, { status: { phase: 'Running', podIP: uid, containerStatuses } }, 'kubelet');
  }

  #end(sidecar: any, reason: any) {
    if (sidecar.state.phase !== 'staged') return;
    sidecar.state = { phase: 'ended', rollout: sidecar.state.rollout };
    this.#later(300, () => {
      if (!this.sidecars.has(sidecar.podUID)) return;
      const rollout = this.#api.get('rollouts', sidecar.assignment.rollout.name);
      // The admission policy, and the CRD's frozen result.
      if (rollout?.status.podUID === sidecar.podUID && !isFinished(rollout))
        this.#api.patch(
          'rollouts',
          rollout.metadata.name,
          { status: statusFor(sidecar.assignment, reason) },
          'sidecar',
        );
      this.kill(sidecar.podName, 'grader');
    });
  }
}

function statusFor({ rollout, seed, isUntouched }: any, reason: any) {
  const now = new Date().toISOString();
  if (reason === 'EnvironmentDied') return finishedStatus(forfeit(reason, ''), rollout, now);
  if (breaksTheScript(seed) && !isUntouched) return gradingStatus('NoVerdict', rollout, now);
  return finishedStatus({ ...forfeit(reason, ''), reward: rewardFor(seed) } as any, rollout, now);
}
