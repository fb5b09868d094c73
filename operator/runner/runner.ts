import type { Logger } from 'pino';
import { keyOf } from '../api/meta.ts';
import { failure, Fault } from '../api/result.ts';
import { isOpen, ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { inEachNamespace, type Settings } from '../api/settings.ts';
import { finishedStatus, historyOf } from '../api/status.ts';
import type { Gateway } from '../client/gateway.ts';
import { Rollouts } from '../client/rollouts.ts';
import { Cache } from '../kube/cache.ts';
import type { Kube } from '../kube/client.ts';
import { WorkQueue, type Next } from '../kube/queue.ts';
import { writeStatus } from '../kube/status.ts';
import { loggingFailures } from '../kube/watch.ts';
import { act } from './agents.ts';

function needsAgent(rollout: Rollout | undefined): rollout is Rollout {
  return rollout?.spec.agent !== undefined && isOpen(rollout);
}

/** Runs built-in agents, and submits for them. If it never gets that far, the sidecar fails the Rollout. */
export async function startRunner(
  kube: Kube,
  gateway: Gateway,
  settings: Settings,
  log: Logger,
): Promise<void> {
  const cache = new Cache(kube, ROLLOUTS, inEachNamespace(settings));

  async function reconcile(key: string): Promise<Next> {
    const rollout = cache.get(key);
    if (!needsAgent(rollout)) return 'done';
    try {
      await act(rollout, kube, gateway);
      cache.record(await new Rollouts(kube, rollout.metadata.namespace).end(rollout, 'submit'));
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const status = finishedStatus(
        failure(error.reason, error.message),
        historyOf(rollout),
        new Date().toISOString(),
      );
      cache.record(await writeStatus(kube, ROLLOUTS, rollout, status));
    }
    return 'done';
  }

  const onError = (err: unknown, rollout: string): void =>
    log.warn({ err, rollout }, 'An agent will be run again');
  const queue = new WorkQueue({ concurrency: 128, reconcile, onError });
  cache.onChange((rollout) => {
    if (needsAgent(rollout)) queue.add(keyOf(rollout.metadata));
  });
  await cache.start(loggingFailures(log));
  queue.start();
}
