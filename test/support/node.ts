import { execa } from 'execa';
import type { Pod } from '../../operator/kube/resources.ts';

/** Signals a container's first process from outside, as the kernel's out-of-memory killer would. */
export async function signalContainer(pod: Pod | undefined, container: string, signal = 'KILL') {
  const id = pod!
    .status!.containerStatuses!.find(({ name }) => name === container)!
    .containerID!.split('//')[1]!;
  await execa('node', ['hack/node-exec.ts', 'ctr', '-n', 'k8s.io', 'tasks', 'kill', '-s', signal, id]);
}
