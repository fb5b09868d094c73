import { messageOf } from '../api/http.ts';
import { TASKS } from '../api/task.ts';
import type { Gateway } from '../client/gateway.ts';
import { Rollouts } from '../client/rollouts.ts';
import { gatewayServiceFor, throughApiServer } from '../client/route.ts';
import { Kube } from '../kube/client.ts';

const MAX_LISTED_TASKS = 10;
const NETWORK_ERRORS = ['ECONNREFUSED', 'ENOTFOUND', 'EHOSTUNREACH', 'ETIMEDOUT', 'EAI_AGAIN'];

/** One invocation's view of a cluster and a namespace. */
export class Session {
  readonly kube: Kube;
  readonly namespace: string;
  readonly rollouts: Rollouts;
  #gateway: Promise<Gateway> | undefined;

  constructor(kube: Kube, namespace: string) {
    this.kube = kube;
    this.namespace = namespace;
    this.rollouts = new Rollouts(kube, namespace);
  }

  gateway(): Promise<Gateway> {
    this.#gateway ??= import('../client/gateway.ts').then(
      ({ Gateway }) => new Gateway(throughApiServer(this.kube, this.namespace)),
    );
    return this.#gateway;
  }

  /** Nothing would ever answer a Rollout in a namespace that the controller does not watch. */
  async requireServed(): Promise<void> {
    await gatewayServiceFor(this.kube, this.namespace);
  }

  async taskNames(): Promise<string[]> {
    return (await this.kube.list(TASKS, { namespace: this.namespace })).items.map(
      ({ metadata }) => metadata.name,
    );
  }

  async requireTask(name: string): Promise<void> {
    if (await this.kube.get(TASKS, { namespace: this.namespace, name })) return;
    const names = await this.taskNames();
    const more = names.length > MAX_LISTED_TASKS ? ` and ${names.length - MAX_LISTED_TASKS} more` : '';
    const known = names.slice(0, MAX_LISTED_TASKS).join(', ') || 'none';
    throw new Error(`There is no Task "${name}" in namespace "${this.namespace}". It has: ${known}${more}.`);
  }

  /** Throws the error again, in a user's terms where Node's would puzzle. */
  async explain(error: unknown): Promise<never> {
    if (!NETWORK_ERRORS.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    const { url } = await this.kube.destination();
    throw new Error(
      `Cannot reach Kubernetes at ${url} (${messageOf(error)}). Is KUBECONFIG set, and the cluster up?`,
    );
  }
}

export function openSession(flags: { namespace?: string; context?: string }): Session {
  const kube = Kube.load(flags.context);
  return new Session(kube, flags.namespace ?? kube.defaultNamespace);
}
