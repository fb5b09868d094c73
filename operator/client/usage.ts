import { text } from 'node:stream/consumers';
import { addUsage, NO_USAGE, type Usage } from '../api/agent.ts';
import { artifactsOf } from '../api/gateway.ts';
import type { Rollout } from '../api/rollout.ts';
import { parseTrace, type TraceEvent } from '../api/trace.ts';
import type { Gateway } from './gateway.ts';

export function usageIn(events: readonly TraceEvent[]): Usage {
  return events.reduce((sum, event) => (event.type === 'reply' ? addUsage(sum, event.usage) : sum), NO_USAGE);
}

/** A Rollout that ends under its model freezes before the runner can write the totals. */
export async function fetchUsage({ metadata, status: { agent } }: Rollout, gateway: Gateway): Promise<Usage> {
  if (agent?.usage || !agent?.runner) return agent?.usage ?? NO_USAGE;
  return usageIn(parseTrace(await text(await gateway.trace(artifactsOf(metadata)))));
}
