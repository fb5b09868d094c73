import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { AgentStatus, ModelAgent } from '../api/agent.ts';
import { MiB } from '../api/limits.ts';
import { keyOf } from '../api/meta.ts';
import { failure, Fault } from '../api/result.ts';
import { awaitsAgent, isOpen, ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { inEachNamespace, type Settings } from '../api/settings.ts';
import type { Gateway } from '../client/gateway.ts';
import { signOff } from '../client/sign-off.ts';
import { Cache } from '../kube/cache.ts';
import type { Kube } from '../kube/client.ts';
import { isOvertaken } from '../kube/errors.ts';
import { WorkQueue, type Next } from '../kube/queue.ts';
import { writeStatus } from '../kube/status.ts';
import { loggingFailures } from '../kube/watch.ts';
import { act } from './agents.ts';
import { metrics } from './metrics.ts';
import { runEpisode } from './model/episode.ts';
import { providerFor } from './model/provider.ts';
import { ROLL_CALL_MS, Roster } from './roster.ts';
import { turnAt } from './turn.ts';

/** Runners race for each Rollout, and a busy one gives the others a head start. */
const HANDICAP_MS_PER_EPISODE = 0.25;

type Ending = AgentStatus & { fault?: Fault; answer?: string };

/** Past its memory limit a runner would be killed, with every episode that it holds. */
function maxEpisodes(): number {
  return Math.min(2_000, Math.floor((process.constrainedMemory() || Infinity) / (3 * MiB)));
}

function needsRunner(rollout: Rollout | undefined): rollout is Rollout {
  const agent = rollout?.spec.agent;
  if (!rollout || !agent || agent.container) return false;
  return agent.model ? awaitsAgent(rollout) : isOpen(rollout);
}

/** Runs built-in agents, and submits for them. If it never gets that far, the sidecar fails the Rollout. */
export class Runner {
  readonly #kube: Kube;
  readonly #gateway: Gateway;
  readonly #log: Logger;
  readonly #cache: Cache<Rollout>;
  readonly #roster: Roster;
  /** By UID, for as long as the Rollout waits, so that a failed write never runs a model again. */
  readonly #episodes = new Map<string, { cutOff: AbortController; ending: Promise<Ending> }>();
  #busy = 0;
  #isDraining = false;

  constructor(kube: Kube, gateway: Gateway, settings: Settings, log: Logger) {
    this.#kube = kube;
    this.#gateway = gateway;
    this.#log = log;
    this.#cache = new Cache(kube, ROLLOUTS, inEachNamespace(settings));
    this.#roster = new Roster(kube, settings.namespace);
  }

  async start(): Promise<void> {
    const queue = new WorkQueue({
      concurrency: maxEpisodes(),
      reconcile: (key) => this.#reconcile(key),
      onError: (err, rollout) => {
        if (!isOvertaken(err))
          this.#log.warn({ err, rollout }, 'Running an agent failed, and will be retried');
      },
    });
    this.#cache.onChange((rollout, change) => {
      const { uid } = rollout.metadata;
      if (change === 'gone' || !isOpen(rollout)) this.#episodes.get(uid)?.cutOff.abort();
      if (change === 'present' && needsRunner(rollout)) queue.add(keyOf(rollout.metadata));
      else this.#episodes.delete(uid);
    });
    await this.#cache.start(loggingFailures(this.#log));
    queue.start();
  }

  /** Takes no more Rollouts, and resolves once its own are done. */
  async drain(): Promise<void> {
    this.#isDraining = true;
    const isOurs = (rollout: Rollout): boolean =>
      needsRunner(rollout) && rollout.status.agent?.runner === this.#roster.identity;
    while (this.#busy > 0 || this.#cache.values().some(isOurs)) await sleep(200);
  }

  async #reconcile(key: string): Promise<Next> {
    const rollout = this.#cache.get(key);
    if (!needsRunner(rollout)) return 'done';
    const isHolderAlive = await this.#roster.isLivingPeer(rollout.status.agent?.runner);
    const turn = turnAt({
      rollout,
      identity: this.#roster.identity,
      isDraining: this.#isDraining,
      isHolderAlive,
    });
    switch (turn.kind) {
      case 'leave':
        return { afterMs: ROLL_CALL_MS };
      case 'lost':
        return this.#signOff(rollout, { fault: new Fault('RunnerLost', turn.message) });
      case 'claim':
        await this.#whileBusy(() => this.#claim(rollout));
        // Without giving up its place in the queue, or it would claim more than it has room for.
        return this.#reconcile(key);
      case 'work':
        return this.#whileBusy(async () => this.#signOff(rollout, await this.#work(rollout).catch(asEnding)));
    }
  }

  async #whileBusy<T>(work: () => Promise<T>): Promise<T> {
    metrics.episodes.set(++this.#busy);
    return work().finally(() => metrics.episodes.set(--this.#busy));
  }

  /** The version check lets one runner win. */
  async #claim(rollout: Rollout): Promise<void> {
    await sleep(this.#busy * HANDICAP_MS_PER_EPISODE);
    const claim = { agent: { runner: this.#roster.identity, startedAt: new Date().toISOString() } };
    if (this.#cache.get(keyOf(rollout.metadata)) === rollout)
      this.#cache.record(await writeStatus(this.#kube, ROLLOUTS, rollout, claim));
  }

  async #work(rollout: Rollout): Promise<Ending> {
    const model = rollout.spec.agent?.model;
    if (model) return this.#episodes.get(rollout.metadata.uid)?.ending ?? this.#begin(rollout, model);
    return { answer: await act(rollout, this.#kube, this.#gateway) };
  }

  async #begin(rollout: Rollout, agent: ModelAgent): Promise<Ending> {
    // The episode has been run and recorded, and only its submit is missing.
    if (rollout.status.agent?.stop) return {};
    const provider = await providerFor(agent, rollout.metadata.namespace, this.#kube);
    const latest = this.#stillWaiting(rollout);
    if (!latest) return {};
    if (!isOpen(latest)) throw new Fault('RunnerLost', 'The clock ran out before a runner began.');

    const cutOff = new AbortController();
    const ending = runEpisode(rollout, { agent, provider, gateway: this.#gateway }, cutOff.signal);
    this.#episodes.set(rollout.metadata.uid, { cutOff, ending });
    return ending;
  }

  async #signOff(rollout: Rollout, { fault, answer, ...agent }: Ending): Promise<Next> {
    const latest = this.#stillWaiting(rollout);
    if (!latest) return 'done';
    const report = {
      agent: 'stop' in agent ? agent : undefined,
      fault: fault && failure(fault.reason, fault.message),
      answer,
    };
    this.#cache.record(await signOff(this.#kube, latest, report));
    this.#log.info(
      { rollout: keyOf(rollout.metadata), stop: agent.stop, fault: fault?.reason },
      'Signed off',
    );
    return 'done';
  }

  #stillWaiting({ metadata }: Rollout): Rollout | undefined {
    const latest = this.#cache.get(keyOf(metadata));
    return latest?.metadata.uid === metadata.uid && needsRunner(latest) ? latest : undefined;
  }
}

function asEnding(error: unknown): Ending {
  if (error instanceof Fault) return { fault: error };
  throw error;
}
