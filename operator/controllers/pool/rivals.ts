import { nameOf } from '../../api/meta.ts';
import { restAfter } from '../../kube/queue.ts';
import { isShortage, type Rival } from './fairness.ts';
import type { Pools } from './pools.ts';
import type { WaitingList } from './waiting-list.ts';

/** The pools of one namespace that have the best right to more room. With two, each pool finds one that is not itself. */
interface Survey {
  neediest: (Rival & { pool: string })[];
  untilMs: number;
}

/** With an image for each Task there are as many pools as Rollouts, so one survey serves them all for a while. */
export class Rivalry {
  readonly #pools: Pools;
  readonly #waiting: WaitingList;
  readonly #byNamespace = new Map<string, Survey>();

  constructor(pools: Pools, waiting: WaitingList) {
    this.#pools = pools;
    this.#waiting = waiting;
  }

  rivalsOf(pool: string, nowMs: number): Rival[] {
    const { namespace } = nameOf(pool);
    const known = this.#byNamespace.get(namespace);
    const survey = known && nowMs < known.untilMs ? known : this.#survey(namespace, nowMs);
    this.#byNamespace.set(namespace, survey);
    return survey.neediest.filter((rival) => rival.pool !== pool);
  }

  #survey(namespace: string, nowMs: number): Survey {
    const pools = this.#pools.keysIn(namespace);
    const rivals = pools.flatMap((pool) => {
      const history = this.#pools.historyOf(pool);
      const obstacle = history.agentRefusal(nowMs) ?? history.announced;
      if (!isShortage(obstacle)) return [];
      const [first] = this.#waiting.queueAt(pool);
      return first ? { pool, obstacle, first } : [];
    });
    const lacksQuota = ({ obstacle }: Rival): number => Number(obstacle.reason === 'QuotaExceeded');
    rivals.sort((a, b) => lacksQuota(b) - lacksQuota(a) || a.first.rank - b.first.rank);
    return {
      neediest: rivals.slice(0, 2),
      untilMs: nowMs + restAfter(pools.length + this.#waiting.byNamespace.count(namespace)),
    };
  }
}
