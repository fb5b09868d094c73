// Models that the mock provider plays from a script.
import { equal } from 'node:assert/strict';
import { text } from 'node:stream/consumers';
import { artifactsOf } from '../../operator/api/gateway.ts';
import type { Rollout } from '../../operator/api/rollout.ts';
import { parseTrace } from '../../operator/api/trace.ts';
import { eventually } from './eventually.ts';
import { RIGHT_DFF } from './rollouts.ts';
import { site, type Site } from './site.ts';

/** A model that makes these tool calls, one in each reply. */
export const scripted = (name: string, calls: [string, object][], settings = {}) => ({
  model: { name, extra: { script: calls.map((call) => [call]) }, ...settings },
});
export const writeDff: [string, object] = ['write_file', { path: 'sources/dff.sv', content: RIGHT_DFF }];
export const sleep: [string, object] = ['shell', { command: 'sleep 100' }];

export const traceOf = async ({ metadata }: Rollout, where: Site = site): Promise<any[]> =>
  parseTrace(await text(await where.gateway.trace(artifactsOf(metadata))));

/** Waits until the trace shows the second call of `[writeDff, sleep]`. */
export const asleep = (rollout: Rollout, where: Site = site) =>
  eventually(async () =>
    equal((await traceOf(rollout, where)).filter(({ type }) => type === 'reply').length, 2),
  );
