import type { Rollout, RolloutRequest } from '../api/rollout.ts';
import { TASKS, type Task } from '../api/task.ts';
import { Kube } from '../kube/client.ts';
import { Evals } from './evals.ts';
import type { Gateway } from './gateway.ts';
import { unlessLost } from './grade.ts';
import type { LiveRollout } from './live-rollout.ts';
import { Rollouts, type Progress } from './rollouts.ts';
import { gatewayServiceFor, throughApiServer } from './route.ts';

const MAX_LISTED_TASKS = 10;

export interface RollyardOptions {
  /** Instead of the context's. */
  namespace?: string;
  /** Instead of the kubeconfig's current one. */
  context?: string;
}

export interface StartOptions extends Omit<RolloutRequest, 'task' | 'submit' | 'cancel' | 'answer'> {
  /** Instead of a generated one. */
  name?: string;
  labels?: Record<string, string>;
  /** Hears why the Rollout is still Pending. */
  onProgress?: Progress;
}

/** One namespace of a cluster, reached through a kubeconfig or a pod's service account. */
export class Rollyard {
  readonly namespace: string;
  readonly rollouts: Rollouts;
  readonly evals: Evals;
  /** @internal */
  readonly kube: Kube;
  #gateway: Promise<Gateway> | undefined;
  #isServed = false;

  constructor({ namespace, context }: RollyardOptions = {}) {
    this.kube = Kube.load(context);
    this.namespace = namespace ?? this.kube.defaultNamespace;
    this.rollouts = new Rollouts(this.kube, this.namespace);
    this.evals = new Evals(this.kube, this.namespace);
  }

  /** Resolves when the Rollout is Ready. Rejects with `NoReward` if it fails first. */
  async start(task: string, { onProgress, ...options }: StartOptions = {}): Promise<LiveRollout> {
    return this.#live(await this.create(task, options), onProgress);
  }

  /** Takes up a Rollout that exists, once it is past Pending. */
  async attach(name: string, onProgress?: Progress): Promise<LiveRollout> {
    return this.#live(await this.rollouts.get(name), onProgress);
  }

  /** Creates a Rollout, and does not wait for it. */
  async create(
    task: string,
    { name, labels, ...spec }: Omit<StartOptions, 'onProgress'> = {},
  ): Promise<Rollout> {
    await this.requireServed();
    await this.requireTask(task);
    return this.rollouts.create({ ...spec, task }, name, { labels });
  }

  async tasks(): Promise<Task[]> {
    return (await this.kube.list(TASKS, { namespace: this.namespace })).items;
  }

  async taskNames(): Promise<string[]> {
    return (await this.tasks()).map(({ metadata }) => metadata.name);
  }

  /** @internal Its libraries load only now, so that the lifecycle alone stays quick. */
  gateway(): Promise<Gateway> {
    this.#gateway ??= import('./gateway.ts').then(
      ({ Gateway }) => new Gateway(throughApiServer(this.kube, this.namespace)),
    );
    return this.#gateway;
  }

  /** @internal Nothing would ever answer a Rollout in a namespace that the controller does not watch. */
  async requireServed(): Promise<void> {
    if (!this.#isServed) await gatewayServiceFor(this.kube, this.namespace);
    this.#isServed = true;
  }

  /** @internal */
  async requireTask(name: string): Promise<void> {
    if (await this.kube.get(TASKS, { namespace: this.namespace, name })) return;
    const names = await this.taskNames();
    const more = names.length > MAX_LISTED_TASKS ? ` and ${names.length - MAX_LISTED_TASKS} more` : '';
    const known = names.slice(0, MAX_LISTED_TASKS).join(', ') || 'none';
    throw new Error(`There is no Task "${name}" in namespace "${this.namespace}". It has: ${known}${more}.`);
  }

  async #live(rollout: Rollout, onProgress?: Progress): Promise<LiveRollout> {
    const [started, gateway, { LiveRollout }] = await Promise.all([
      this.rollouts.started(rollout, onProgress),
      this.gateway(),
      import('./live-rollout.ts'),
    ]);
    return new LiveRollout(unlessLost(started), this.rollouts, gateway);
  }
}
