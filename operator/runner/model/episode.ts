import type { ModelAgent } from '../../api/agent.ts';
import { artifactsOf } from '../../api/gateway.ts';
import { Fault } from '../../api/result.ts';
import { beganLate, type Rollout } from '../../api/rollout.ts';
import { SIGN_OFF_MS } from '../../api/sidecar.ts';
import type { Gateway } from '../../client/gateway.ts';
import { connectModel, withoutKey, type Provider } from '../../models/provider.ts';
import { toolboxFor } from '../../tools/toolbox.ts';
import { Dialogue, type Conclusion } from './dialogue.ts';
import { TraceWriter } from './trace.ts';

/** Long enough for the gateway to restart, and short enough to sign off in time. */
const TRACE_GRACE_MS = SIGN_OFF_MS / 2;

interface Means {
  agent: ModelAgent;
  provider: Provider;
  gateway: Gateway;
}

/** Runs a model against a Ready Rollout until it stops, its clock runs out or the signal aborts. */
export async function runEpisode(
  rollout: Rollout,
  { agent, provider, gateway }: Means,
  cutOff: AbortSignal,
): Promise<Conclusion> {
  const { prompt = '', readyAt = '', expiresAt = '' } = rollout.status;
  const clockMs = Date.parse(expiresAt) - Date.parse(readyAt);
  const clock = new AbortController();
  const timer = setTimeout(() => clock.abort(), Date.parse(expiresAt) - Date.now());
  const trace = new TraceWriter(gateway, artifactsOf(rollout.metadata), (text) => withoutKey(text, provider));
  const toolbox = toolboxFor(rollout, gateway, agent.browser);

  const conclusion = await new Dialogue({
    agent,
    model: connectModel(agent.name, { ...provider, api: agent.api }, clockMs),
    tools: toolbox.tools,
    trace,
    signal: AbortSignal.any([cutOff, clock.signal]),
    clockMs,
    beganLate: beganLate(rollout, Date.now()),
  }).run(prompt);
  clearTimeout(timer);
  // The agent's pod has a say in how long this takes.
  toolbox.close().catch(() => {});

  return trace.close(TRACE_GRACE_MS).then(
    () => conclusion,
    () => ({
      ...conclusion,
      stop: 'Fault',
      fault: conclusion.fault ?? new Fault('StoreUnavailable', 'The trace could not be stored.'),
    }),
  );
}
