// What a pod costs its node. It is read from outside, since a command in the pod would count too.
import { globSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pod } from '../../operator/kube/resources.ts';

/** Long enough for V8 to have tidied up after the start. */
const SETTLE_MS = 15_000;
const WATCH_MS = 20_000;

function read(path: string) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    // The process has ended.
    return '';
  }
}

function sumOver({ metadata }: Pod, files: string, pattern: RegExp) {
  const uid = new RegExp(metadata.uid.replaceAll('-', '[-_]'));
  const processes = globSync('/proc/[0-9]*').filter((folder) => uid.test(read(`${folder}/cgroup`)));
  if (processes.length === 0) throw new Error("The pod's processes cannot be seen from this machine.");
  const texts = globSync(processes.map((folder) => `${folder}/${files}`)).map(read);
  return texts.reduce((sum, text) => sum + Number(pattern.exec(text)?.[1] ?? 0), 0);
}

export const pssOf = (pod: Pod) => sumOver(pod, 'smaps_rollup', /^Pss:\s*(\d+)/m) / 1024;

export async function cpuShareOf(pod: Pod) {
  const spentMs = () => sumOver(pod, 'task/*/schedstat', /^(\d+)/) / 1e6;
  await sleep(SETTLE_MS);
  const before = spentMs();
  await sleep(WATCH_MS);
  return (spentMs() - before) / WATCH_MS;
}
