import { evalKeyOf, EVALS, isOver } from '../../api/eval.ts';
import { nameOf } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import { tryOf } from '../../results/tries.ts';
import type { World } from '../world.ts';

/**
 * A fixed name guards an attempt only until its Rollout expires. After that, a controller that is behind
 * may create it again. Its row was committed before any of this, so a fresh read always shows it.
 */
export async function isRepeat(world: World, rollout: Rollout): Promise<boolean> {
  const key = evalKeyOf(rollout);
  const evaluation = key === undefined ? undefined : await world.kube.get(EVALS, nameOf(key));
  const own = evaluation && tryOf(evaluation, rollout);
  if (!key || !own) return false;
  if (isOver(evaluation)) return true;
  const ledger = await world.books.open(key).ledgerOf(evaluation);
  return own.number <= (ledger?.latestAt(own.slot)?.tries ?? 0);
}
