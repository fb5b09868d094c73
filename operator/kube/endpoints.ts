import type { EndpointSlice } from './resources.ts';

export interface ReadyPod {
  name: string;
  address: string;
}

export function readyPodsIn({ endpoints }: EndpointSlice): ReadyPod[] {
  return (endpoints ?? [])
    .filter(({ conditions }) => conditions?.ready)
    .map(({ targetRef, addresses: [address = ''] }) => ({ name: targetRef?.name ?? '', address }));
}

/** Whether a Service has lost a pod with this change, or has been without any. */
export function hasLostAPod(slice: EndpointSlice, former: EndpointSlice | undefined): boolean {
  const names = readyPodsIn(slice).map(({ name }) => name);
  if (!former) return names.length === 0;
  const before = readyPodsIn(former);
  return before.length === 0 || before.some(({ name }) => !names.includes(name));
}
