// The one client. It watches its Rollouts, and is the agent of each.
import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil } from '../../hack/lib/wait.ts';
import { evalOf } from '../../operator/api/eval.ts';
import { keyOf } from '../../operator/api/meta.ts';
import { isOpen, ROLLOUTS, type Rollout } from '../../operator/api/rollout.ts';
import { Evals } from '../../operator/client/evals.ts';
import { Rollouts } from '../../operator/client/rollouts.ts';
import { Index } from '../../operator/kube/cache-index.ts';
import { Cache } from '../../operator/kube/cache.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { times } from '../support/times.ts';
import { NAMESPACE, TASK } from './release.ts';

const AT_ONCE = 32;
const PATIENCE_MS = 120_000;
const PAUSE_MS = 300;
/** No clock runs out during a run. */
const timeoutSeconds = 86_400;

export class Trainer {
  readonly cache: Cache<Rollout>;
  readonly #openByEval: Index<Rollout>;
  readonly #rollouts: Rollouts;
  readonly #evals: Evals;

  constructor(client: Kube, admin: Kube) {
    this.cache = new Cache(client, ROLLOUTS, [{ namespace: NAMESPACE }]);
    this.#openByEval = new Index(this.cache, (rollout) =>
      isOpen(rollout) ? evalOf(rollout)?.uid : undefined,
    );
    this.#rollouts = new Rollouts(client, NAMESPACE);
    this.#evals = new Evals(admin, NAMESPACE);
  }

  async start() {
    const spec = { task: TASK, timeoutSeconds, ttlSecondsAfterFinished: 0 };
    return this.#reach('Ready', await this.#rollouts.create(spec));
  }

  async grade(rollout: Rollout) {
    await Promise.all([this.#reach('Graded', rollout), this.#rollouts.end(rollout, 'submit')]);
  }

  async repeat(count: number, work: () => Promise<unknown>) {
    await times(count, work, AT_ONCE);
  }

  /** The milliseconds from each creation to Ready, after the same pause as in the benchmark. */
  async timeStarts(count: number) {
    const [durations, started] = [[] as number[], [] as Rollout[]];
    while (durations.length < count) {
      await sleep(PAUSE_MS);
      const startedMs = performance.now();
      started.push(await this.start());
      durations.push(performance.now() - startedMs);
    }
    await this.repeat(count, () => this.grade(started.pop()!));
    return durations;
  }

  /** An Eval that has all its attempts Ready at once. Gives the function that submits them, and waits for its end. */
  async startEval(attempts: number) {
    const spec = { tasks: [TASK], agent: { reference: {} }, attempts, concurrency: attempts };
    const evaluation = await this.#evals.create({ ...spec, timeoutSeconds, rolloutTtlSeconds: 0 });
    const open = () => this.#openByEval.get(evaluation.metadata.uid);
    await waitUntil("the Eval's Rollouts are Ready", () => open().length === attempts);
    return async () => {
      const ready = open();
      await this.repeat(attempts, () => this.grade(ready.pop()!));
      return (await this.#evals.finished(evaluation)).status;
    };
  }

  async #reach(phase: string, { metadata }: Rollout) {
    // One that has finished is deleted at once, so it may no longer be in the cache.
    let seen: Rollout | undefined;
    await this.cache.until(
      keyOf(metadata),
      (rollout) => (seen = rollout).status.phase === phase,
      PATIENCE_MS,
    );
    if (seen?.status.phase !== phase) throw new Error(`Not ${phase}: ${JSON.stringify(seen?.status)}`);
    return seen;
  }
}
