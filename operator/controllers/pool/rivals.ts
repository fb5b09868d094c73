import { nameOf } from '../../api/meta.ts';
import { restAfter } from '../../kube/queue.ts';
import type { World } from '../world.ts';
import { isShortage, type Rival } from './fairness.ts';

/** The pools of one namespace that have the best right to more room. With two, each pool finds one that is not itself. */
export interface Neediest {
  rivals: (Rival & { pool: string })[];
  untilMs: number;
}

/** With an image for each Task there are as many pools as Rollouts, so one survey serves them all for a while. */
export function rivalsOf(world: World, pool: string, nowMs: number): Rival[] {
  const { namespace } = nameOf(pool);
  const known = world.neediest.get(namespace);
  const neediest = known && nowMs < known.untilMs ? known : survey(world, namespace, nowMs);
  world.neediest.set(namespace, neediest);
  return neediest.rivals.filter((rival) => rival.pool !== pool);
}

function survey(world: World, namespace: string, nowMs: number): Neediest {
  const pools = world.poolsIn(namespace);
  const rivals = pools.flatMap((pool) => {
    const history = world.historyOf(pool);
    const obstacle = history.agentRefusal(nowMs) ?? history.announced;
    if (!isShortage(obstacle)) return [];
    const [first] = world.waitingIn(pool);
    return first ? { pool, obstacle, first } : [];
  });
  const lacksQuota = ({ obstacle }: Rival): number => Number(obstacle.reason === 'QuotaExceeded');
  return {
    rivals: rivals.sort((a, b) => lacksQuota(b) - lacksQuota(a) || a.first.rank - b.first.rank).slice(0, 2),
    untilMs: nowMs + restAfter(pools.length + world.pendingByNamespace.count(namespace)),
  };
}
