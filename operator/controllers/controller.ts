import type { Logger } from 'pino';
import { evalKeyOf } from '../api/eval.ts';
import { keyOf, nameOf } from '../api/meta.ts';
import { isFinished, type Rollout } from '../api/rollout.ts';
import type { Settings } from '../api/settings.ts';
import { claimantIn } from '../api/sidecar.ts';
import type { Kube } from '../kube/client.ts';
import { isOvertaken } from '../kube/errors.ts';
import { warn } from '../kube/events.ts';
import { restAfter, WorkQueue, type Next } from '../kube/queue.ts';
import type { Pod } from '../kube/resources.ts';
import { loggingFailures } from '../kube/watch.ts';
import { reconcileAgent } from './agent/reconcile.ts';
import { cachesFor, type Caches } from './caches.ts';
import { reconcileEval } from './eval/reconcile.ts';
import { countRollouts, measureState } from './metrics.ts';
import { LABELS, owningRollout, poolOf, rolloutKeyOfAgent } from './pod/facts.ts';
import { reconcilePod } from './pod/reconcile.ts';
import { reconcilePool } from './pool/reconcile.ts';
import { reconcileRollout } from './rollout/reconcile.ts';
import { STAND_BACK_MS } from './rush.ts';
import { Sidecars, type Heard } from './sidecars.ts';
import { worldOf, type Keys, type World } from './world.ts';

/** Connects each change to the keys that it concerns. */
export class Controller {
  readonly #caches: Caches;
  readonly #world: World;
  readonly #log: Logger;
  readonly #rollouts: WorkQueue;
  readonly #pods: WorkQueue;
  readonly #pools: WorkQueue;
  readonly #agents: WorkQueue;
  readonly #evals: WorkQueue;

  constructor(kube: Kube, settings: Settings, keys: Keys, log: Logger) {
    const sidecars = new Sidecars(keys.sign, (pod, heard) => this.#onSidecar(pod, heard));
    this.#caches = cachesFor(kube, settings);
    const world = worldOf(this.#caches, { kube, settings, keys, sidecars });
    this.#world = world;
    this.#log = log;
    this.#rollouts = this.#queue('rollout', 64, (key) => reconcileRollout(world, key));
    // A greeting may hold its worker for seconds, but costs only a connection.
    this.#pods = this.#queue('pod', 256, (key) => reconcilePod(world, key));
    this.#pools = this.#queue('pool', 16, (key) =>
      reconcilePool(world, key, (rollout) => this.#wake(rollout)),
    );
    this.#agents = this.#queue('agent', 32, (key) => reconcileAgent(world, key));
    this.#evals = this.#queue('eval', 16, (key) => reconcileEval(world, key));

    world.evals.onChange(({ metadata }) => this.#evals.add(keyOf(metadata)));
    world.agentPods.onChange((pod) => {
      for (const queue of [this.#agents, this.#rollouts]) queue.add(rolloutKeyOfAgent(pod));
    });
    world.rollouts.onChange((rollout, change, former) => {
      this.#onRollout(rollout);
      this.#tellEval(rollout, change === 'gone');
      if (former && !isFinished(former) && isFinished(rollout)) this.#onFinished(rollout);
    });
    world.pods.onChange((pod, change) => this.#onPod(pod, change === 'gone'));
    world.tasks.onChange(({ metadata }) => {
      for (const rollout of world.waiting.byTask.get(keyOf(metadata))) this.#onRollout(rollout);
    });
    world.environments.onChange(({ metadata }, _change, former) => {
      if (metadata.generation === former?.metadata.generation) return this.#lookAtPool(keyOf(metadata));
      const variants = world.pools
        .keysIn(metadata.namespace)
        .filter((pool) => nameOf(pool).name === metadata.name);
      for (const pool of new Set([keyOf(metadata), ...variants])) {
        world.pools.historyOf(pool).clearSetback();
        this.#pools.add(pool);
      }
      this.#wakePending(metadata.namespace);
    });
    world.policies.onChange(({ metadata: { namespace, labels } }) => {
      const pool = keyOf({ namespace, name: labels?.[LABELS.environment] ?? '' });
      world.pools.historyOf(pool).appliedPolicy = undefined;
      this.#pools.add(pool);
    });
    world.gatewaySlices.onChange(() =>
      settings.namespaces.forEach((namespace) => this.#wakePending(namespace)),
    );
    world.apiServers.onChange(() => {
      for (const { metadata } of world.environments.values()) this.#pools.add(keyOf(metadata));
    });
  }

  exportMetrics(): this {
    countRollouts(this.#world);
    measureState(this.#world, {
      rollout: this.#rollouts,
      pod: this.#pods,
      pool: this.#pools,
      agent: this.#agents,
      eval: this.#evals,
    });
    return this;
  }

  async start(): Promise<void> {
    await Promise.all(Object.values(this.#caches).map((cache) => cache.start(loggingFailures(this.#log))));
    for (const queue of [this.#pods, this.#pools, this.#rollouts, this.#agents, this.#evals]) queue.start();
  }

  #queue(kind: string, concurrency: number, reconcile: (key: string) => Promise<Next>): WorkQueue {
    const onError = (err: unknown, key: string): void => {
      if (!isOvertaken(err)) this.#log.warn({ err, [kind]: key }, 'Reconciling failed, and will be retried');
    };
    return new WorkQueue({ concurrency, reconcile, onError });
  }

  #wake({ metadata }: Rollout): void {
    this.#rollouts.add(keyOf(metadata));
  }

  #lookAtPool(pool: string, afterMs = 0): void {
    const { waiting, pools } = this.#world;
    const objects = waiting.byPool.count(pool) + pools.countUnownedIn(pool);
    this.#pools.add(pool, Math.max(afterMs, restAfter(objects)));
  }

  #onRollout(rollout: Rollout): void {
    const { metadata, status } = rollout;
    this.#wake(rollout);
    if (rollout.spec.agent?.container) this.#agents.add(keyOf(metadata));

    const podNames = this.#world.sidecars.podsGivenTo(metadata.uid).map((pod) => pod.metadata.name);
    for (const name of status.podName ? [status.podName, ...podNames] : podNames) {
      this.#pods.add(keyOf({ namespace: metadata.namespace, name }), STAND_BACK_MS);
    }

    // A Pending Rollout that is past its first look found no pod, and is waiting for this.
    const pool = this.#world.pools.keyFor(rollout);
    const isWaiting = status.phase === 'Pending' && status.conditions !== undefined;
    if (pool) this.#lookAtPool(pool, isWaiting ? 0 : STAND_BACK_MS);
  }

  #tellEval(rollout: Rollout, isGone: boolean): void {
    const key = evalKeyOf(rollout);
    if (key === undefined) return;
    const book = this.#world.books.open(key);
    book.unrecorded.set(rollout.metadata.name, { rollout, isGone });
    if (rollout.status.phase === 'Ready') book.servedAtMs = Date.now();
    const afterMs = isGone || isFinished(rollout) ? 0 : STAND_BACK_MS;
    this.#evals.add(key, Math.max(afterMs, restAfter(book.unrecorded.size)));
  }

  #onFinished(rollout: Rollout): void {
    const { phase, reason, reward } = rollout.status;
    this.#log.info({ rollout: keyOf(rollout.metadata), phase, reason, reward }, 'Finished');
    if (phase !== 'Failed') return;
    warn(this.#world.kube, 'Rollout', rollout, rollout.status).catch((err: unknown) => {
      this.#log.warn({ err, rollout: keyOf(rollout.metadata) }, 'An Event was not recorded');
    });
  }

  #onPod(pod: Pod, isGone: boolean): void {
    const claimant = this.#world.claims.claimantOf(pod);
    if (claimant) this.#rollouts.add(keyOf({ namespace: pod.metadata.namespace, name: claimant.name }));
    if (isGone) this.#world.sidecars.forget(pod);
    else this.#pods.add(keyOf(pod.metadata));
    this.#lookAtPool(poolOf(pod), owningRollout(pod) ? STAND_BACK_MS : 0);
  }

  #onSidecar(pod: Pod, heard: Heard): void {
    const key = keyOf(pod.metadata);
    if (!this.#world.pods.get(key)) return this.#world.sidecars.forget(pod);
    if (heard.phase === 'warm') this.#world.pools.historyOf(poolOf(pod)).clearSetback();

    const claimant = claimantIn(heard);
    if (claimant)
      this.#rollouts.add(keyOf({ namespace: pod.metadata.namespace, name: claimant.name }), STAND_BACK_MS);
    this.#pods.add(key, heard.phase === 'retired' ? 0 : STAND_BACK_MS);
    this.#lookAtPool(poolOf(pod), heard.phase === 'warm' ? 0 : STAND_BACK_MS);
  }

  #wakePending(namespace: string): void {
    for (const rollout of this.#world.waiting.byNamespace.get(namespace)) this.#onRollout(rollout);
  }
}
