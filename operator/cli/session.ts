import { messageOf } from '../api/errors.ts';
import type { Eval } from '../api/eval.ts';
import { hasStatus, HttpError, notFound } from '../api/http.ts';
import { API_VERSION } from '../api/meta.ts';
import type { Rollout } from '../api/rollout.ts';
import { Rollyard, type RollyardOptions } from '../client/rollyard.ts';
import { explain, explainCluster } from './explain.ts';
import { withoutPrefix } from './program/command.ts';
import { nearest } from './suggest.ts';

export interface GlobalFlags extends RollyardOptions {
  kubeconfig?: string;
}

export type Named = { evaluation: Eval } | { rollout: Rollout };

/** The client, with what only a command line needs. */
export class Session extends Rollyard {
  readonly #flags: GlobalFlags;

  constructor(flags: GlobalFlags) {
    super(flags);
    this.#flags = flags;
  }

  /** A command to suggest, aimed at the same cluster and namespace as this one. */
  command(words: string): string {
    const { kubeconfig, context, namespace } = this.#flags;
    const flags = Object.entries({ '--kubeconfig': kubeconfig, '--context': context, '-n': namespace });
    return ['rollyard', words, ...flags.filter(([, value]) => value).flat()].join(' ');
  }

  /** Takes NAME, eval/NAME or rollout/NAME. */
  async named(name: string): Promise<Named> {
    const [evalName, rolloutName] = [withoutPrefix('eval', name), withoutPrefix('rollout', name)];
    if (evalName) return { evaluation: await this.evals.get(evalName) };
    if (rolloutName) return { rollout: await this.rollouts.get(rolloutName) };
    const [evaluation, rollout] = await Promise.all([this.evals.find(name), this.rollouts.find(name)]);
    if (evaluation && rollout)
      throw new Error(`An Eval and a Rollout are both named "${name}". Say eval/${name} or rollout/${name}.`);
    if (evaluation) return { evaluation };
    if (rollout) return { rollout };
    throw notFound('Eval or Rollout', { namespace: this.namespace, name });
  }

  override async requireTask(name: string): Promise<void> {
    if (name.includes('/'))
      throw new Error(
        `"${name}" is a path. Apply it with \`${this.command(`sync ${name}`)}\`, and give the Task's name.`,
      );
    try {
      await super.requireTask(name);
    } catch (error) {
      const near = nearest(name, await this.taskNames());
      if (near.length === 0) throw error;
      const { message } = notFound('Task', { namespace: this.namespace, name });
      throw new HttpError(404, `${message} Did you mean ${near.join(' or ')}?`);
    }
  }
}

/** Does some work in the user's cluster, and rejects in the user's terms. */
export async function withSession<T>(flags: GlobalFlags, work: (session: Session) => Promise<T>): Promise<T> {
  const session = open(flags);
  const { url } = await session.kube.destination().catch((cause: unknown) => {
    const why = explain(cause).trim() || 'Its credential plugin failed.';
    throw new Error(`Cannot use the kubeconfig: ${why}`, { cause });
  });
  try {
    return await work(session);
  } catch (cause) {
    const explanation =
      hasStatus(cause, 404) && (await lacksCrds(session))
        ? `Rollyard is not installed in the cluster at ${url}. Install its chart, or choose another --context.`
        : explainCluster(cause, url);
    throw explanation === undefined ? cause : new Error(explanation, { cause });
  }
}

function open(flags: GlobalFlags): Session {
  if (flags.kubeconfig) process.env.KUBECONFIG = flags.kubeconfig;
  try {
    return new Session(flags);
  } catch (cause) {
    if (messageOf(cause).includes(' kubeconfig')) throw cause;
    throw new Error(`Cannot read the kubeconfig: ${firstLineOf(explain(cause))}`, { cause });
  }
}

/** A YAML error goes on to quote the lines around it, which may hold a key. */
function firstLineOf(text: string): string {
  return text.replace(/\n.*/s, '');
}

function lacksCrds({ kube }: Session): Promise<boolean> {
  return kube.request({ path: `/apis/${API_VERSION}` }).then(
    () => false,
    (error: unknown) => hasStatus(error, 404),
  );
}
