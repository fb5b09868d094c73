import type { AgentStatus } from '../api/agent.ts';
import type { Outcome } from '../api/result.ts';
import { ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { finishedStatus, historyOf } from '../api/status.ts';
import type { Kube } from '../kube/client.ts';
import { writeStatus } from '../kube/status.ts';
import { Rollouts } from './rollouts.ts';

/** Ends an agent's turn: records how it fared, and then submits its work unless there is a fault. */
export async function signOff(
  kube: Kube,
  rollout: Rollout,
  { agent, fault, answer }: { agent?: AgentStatus; fault?: Outcome; answer?: string },
): Promise<Rollout> {
  if (fault) {
    const status = finishedStatus(fault, historyOf(rollout), new Date().toISOString());
    return writeStatus(kube, ROLLOUTS, rollout, { ...status, agent });
  }
  if (agent) await writeStatus(kube, ROLLOUTS, rollout, { agent });
  return new Rollouts(kube, rollout.metadata.namespace).end(rollout, 'submit', answer || undefined);
}
