// What processes use, as the kernel tells it, and what they ask of the API server, as its audit log does.
import { createReadStream, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { STATE } from '../../hack/lib/paths.ts';
import { send } from '../../operator/api/http.ts';
import { MiB } from '../../operator/api/limits.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { AUDIT_LOG } from './control-plane.ts';

export function memoryMiB(pid: number, field: 'VmRSS' | 'VmHWM') {
  return (
    Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
  );
}

export function cpuMs(pid: number) {
  const nanosecondsOf = (thread: string) =>
    parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanosecondsOf(thread) / 1e6, 0);
}

export function etcdDatabaseMiB() {
  return statSync(join(STATE, 'etcd/member/snap/db')).size / MiB;
}

/** The cost of some work. Its requests are Rollyard's and its client's, by such names as "create pods". */
export async function metered(pids: { controller: number; apiServer: number }, work: () => Promise<unknown>) {
  const now = () => [performance.now(), cpuMs(pids.controller), cpuMs(pids.apiServer)];
  const [start, before] = [statSync(AUDIT_LOG).size, now()];
  await work();
  const [ms, controllerMs, apiServerMs] = now().map((value, index) => value - before[index]!);

  const requests: Record<string, number> = {};
  for (const line of (await text(createReadStream(AUDIT_LOG, { start }))).split('\n').slice(0, -1)) {
    const { verb, objectRef } = JSON.parse(line);
    const name = `${verb} ${[objectRef.resource, objectRef.subresource].filter(Boolean).join('/')}`;
    requests[name] = (requests[name] ?? 0) + 1;
  }
  return { ms: ms!, controllerMs: controllerMs!, apiServerMs: apiServerMs!, requests };
}

/** How many requests each FlowSchema of Rollyard's has matched. */
export async function matchedFlows(admin: Kube) {
  const metrics = await text(await send(await admin.destination(), { path: '/metrics' }));
  const lines = /^apiserver_flowcontrol_dispatched_requests_total\{flow_schema="(rollyard.*?)".* (\S+)$/gm;
  return Object.fromEntries(metrics.matchAll(lines).map(([, name, count]) => [name!, Number(count)]));
}
