import { evalOf } from '../../api/eval.ts';
import { keyOf, nameOf } from '../../api/meta.ts';
import { isFinished, type Rollout } from '../../api/rollout.ts';
import { Index } from '../../kube/cache-index.ts';
import type { Pod } from '../../kube/resources.ts';
import { isHeldBack } from '../agent/template.ts';
import type { Caches } from '../caches.ts';
import type { Claims } from '../claims.ts';
import type { Books } from '../eval/book.ts';
import { rolloutKeyOfAgent } from '../pod/facts.ts';
import { inFairOrder, type Waiter } from './fairness.ts';
import type { Pools } from './pools.ts';

interface Sources {
  pools: Pools;
  claims: Claims;
  books: Books;
}

/** The demand for pods: the Pending Rollouts, and whose turn it is. */
export class WaitingList {
  readonly byNamespace: Index<Rollout>;
  readonly byTask: Index<Rollout>;
  readonly byPool: Index<Rollout>;
  readonly #claimedByEval: Index<Rollout>;
  readonly #heldAgentsByNamespace: Index<Pod>;
  readonly #rollouts: Caches['rollouts'];
  readonly #sources: Sources;

  constructor({ rollouts, agentPods, tasks, environments }: Caches, sources: Sources) {
    this.#rollouts = rollouts;
    this.#sources = sources;

    const pendingBy = (groupOf: (rollout: Rollout) => string | undefined): Index<Rollout> =>
      new Index(rollouts, (rollout) => (rollout.status.phase === 'Pending' ? groupOf(rollout) : undefined));
    this.byNamespace = pendingBy(({ metadata }) => metadata.namespace);
    this.byTask = pendingBy(({ metadata: { namespace }, spec }) => keyOf({ namespace, name: spec.task }));
    this.byPool = pendingBy((rollout) => sources.pools.keyFor(rollout));
    this.#claimedByEval = new Index(rollouts, (rollout) =>
      rollout.status.podUID && !isFinished(rollout) ? evalOf(rollout)?.uid : undefined,
    );
    this.#heldAgentsByNamespace = new Index(agentPods, (pod) =>
      isHeldBack(pod) ? pod.metadata.namespace : undefined,
    );

    // A Rollout's pool follows from its Task and its Environment.
    tasks.onChange(({ metadata }) => this.byPool.refile(this.byTask.get(keyOf(metadata))));
    environments.onChange(({ metadata }, _change, former) => {
      if (metadata.generation !== former?.metadata.generation)
        this.byPool.refile(this.byNamespace.get(metadata.namespace));
    });
  }

  /** Those that have not been given a pod, in the order in which they are to get one. */
  queueAt(pool: string): Waiter[] {
    const { claims, books } = this.#sources;
    const waiting = this.byPool.get(pool).filter((rollout) => !claims.podGivenTo(rollout));
    const waiters = inFairOrder(waiting, (attempt) => ({
      pods: this.#claimedByEval.count(evalOf(attempt)?.uid ?? ''),
      servedAtMs: books.holding(attempt)?.servedAtMs ?? 0,
    }));
    // An agent's pod that is already there takes room until its Rollout has had its turn.
    const isHolding = ({ rollout }: Waiter): number => Number(claims.agentPodOf(rollout) !== undefined);
    return waiters.sort((a, b) => isHolding(b) - isHolding(a));
  }

  /** How many in that queue already have a pod for their agent. */
  countAgentsAt(pool: string): number {
    const { pools, claims } = this.#sources;
    return this.#heldAgentsByNamespace.get(nameOf(pool).namespace).filter((pod) => {
      const rollout = this.#rollouts.get(rolloutKeyOfAgent(pod));
      return (
        rollout?.status.phase === 'Pending' && pools.keyFor(rollout) === pool && !claims.podGivenTo(rollout)
      );
    }).length;
  }
}
