import type { Eval } from '../api/eval.ts';
import { messageOf } from '../api/http.ts';
import type { Rollout } from '../api/rollout.ts';
import { Rollyard, type RollyardOptions } from '../client/rollyard.ts';

const NETWORK_ERRORS = ['ECONNREFUSED', 'ENOTFOUND', 'EHOSTUNREACH', 'ETIMEDOUT', 'EAI_AGAIN'];

export type Named = { evaluation: Eval } | { rollout: Rollout };

/** The client, with what only a command line needs. */
export class Session extends Rollyard {
  readonly #flags: RollyardOptions;

  constructor(flags: RollyardOptions) {
    super(flags);
    this.#flags = flags;
  }

  /** A command to suggest, aimed at the same cluster and namespace as this one. */
  command(words: string): string {
    const { context, namespace } = this.#flags;
    return ['rollyard', words, context && `--context ${context}`, namespace && `-n ${namespace}`]
      .filter(Boolean)
      .join(' ');
  }

  /** Takes NAME or eval/NAME. */
  evalNamed(name: string): Promise<Eval> {
    return this.evals.get(name.replace(/^eval\//, ''));
  }

  /** Takes NAME, eval/NAME or rollout/NAME. */
  async named(name: string): Promise<Named> {
    if (name.startsWith('eval/')) return { evaluation: await this.evalNamed(name) };
    if (name.startsWith('rollout/'))
      return { rollout: await this.rollouts.get(name.replace('rollout/', '')) };
    const [evaluation, rollout] = await Promise.all([this.evals.find(name), this.rollouts.find(name)]);
    if (evaluation && rollout)
      throw new Error(`An Eval and a Rollout are both named "${name}". Say eval/${name} or rollout/${name}.`);
    if (evaluation) return { evaluation };
    if (rollout) return { rollout };
    throw new Error(`There is no Eval or Rollout "${name}" in namespace "${this.namespace}".`);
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
