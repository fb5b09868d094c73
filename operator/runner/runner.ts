import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Logger } from 'pino';
import type { AgentStatus, ModelAgent } from '../api/agent.ts';
import { hasStatus } from '../api/http.ts';
import { keyOf } from '../api/meta.ts';
import { failure, Fault } from '../api/result.ts';
import { awaitsAgent, isOpen, ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { inEachNamespace, type Settings } from '../api/settings.ts';
import type { Gateway } from '../client/gateway.ts';
import { signOff } from '../client/sign-off.ts';
import { Cache } from '../kube/cache.ts';
import type { Kube } from '../kube/client.ts';
import { WorkQueue, type Next } from '../kube/queue.ts';
import { writeStatus } from '../kube/status.ts';
import { loggingFailures } from '../kube/watch.ts';
import { act } from './agents.ts';
import { runEpisode } from './model/episode.ts';
import { providerFor } from './model/provider.ts';

const MAX_EPISODES = 2_000;

type Ending = AgentStatus & { fault?: Fault; answer?: string };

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
  /** A restarted container keeps its pod's name, but none of its conversations. */
  readonly #identity = `${hostname()}/${randomUUID().slice(0, 8)}`;
  /** By UID, for as long as the Rollout waits, so that a failed write never runs a model again. */
  readonly #episodes = new Map<string, { cutOff: AbortController; ending: Promise<Ending> }>();

  constructor(kube: Kube, gateway: Gateway, settings: Settings, log: Logger) {
    this.#kube = kube;
    this.#gateway = gateway;
    this.#log = log;
    this.#cache = new Cache(kube, ROLLOUTS, inEachNamespace(settings));
  }

  async start(): Promise<void> {
    const queue = new WorkQueue({
      concurrency: MAX_EPISODES,
      reconcile: (key) => this.#reconcile(key),
      onError: (err, rollout) => {
        if (!hasStatus(err, 404, 409))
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

  async #reconcile(key: string): Promise<Next> {
    const rollout = this.#cache.get(key);
    if (!needsRunner(rollout)) return 'done';
    const { fault, answer, ...agent } = await this.#work(rollout).catch((error: unknown): Ending => {
      if (error instanceof Fault) return { fault: error };
      throw error;
    });

    const latest = this.#cache.get(key);
    if (latest?.metadata.uid !== rollout.metadata.uid || !needsRunner(latest)) return 'done';
    const report = {
      agent: 'stop' in agent ? agent : undefined,
      fault: fault && failure(fault.reason, fault.message),
      answer,
    };
    this.#cache.record(await signOff(this.#kube, latest, report));
    return 'done';
  }

  async #work(rollout: Rollout): Promise<Ending> {
    const model = rollout.spec.agent?.model;
    if (model) return this.#episodes.get(rollout.metadata.uid)?.ending ?? this.#begin(rollout, model);
    return { answer: await act(rollout, this.#kube, this.#gateway) };
  }

  /** A model's work cannot be done twice, so its Rollout is claimed first. */
  async #begin(rollout: Rollout, agent: ModelAgent): Promise<Ending> {
    const { namespace, uid } = rollout.metadata;
    const { runner = this.#identity, stop } = rollout.status.agent ?? {};
    if (stop) return {};
    if (runner !== this.#identity) throw new Fault('RunnerLost', `Runner ${runner} was lost in mid-episode.`);
    if (!isOpen(rollout)) throw new Fault('RunnerLost', 'The clock ran out before a runner began.');

    const provider = await providerFor(agent, namespace, this.#kube);
    const claim = { agent: { runner, startedAt: new Date().toISOString() } };
    this.#cache.record(await writeStatus(this.#kube, ROLLOUTS, rollout, claim));
    const latest = this.#cache.get(keyOf(rollout.metadata));
    if (latest?.metadata.uid !== uid || !needsRunner(latest)) return {};

    const cutOff = new AbortController();
    const ending = runEpisode(rollout, { agent, provider, gateway: this.#gateway }, cutOff.signal);
    this.#episodes.set(uid, { cutOff, ending });
    return ending;
  }
}
