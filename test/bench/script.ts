// A stock image with a check script.
import { isFinished } from '../../operator/api/rollout.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { BUSYBOX, scriptTask, stockEnvironment } from '../support/scripts.ts';
import { kube, site } from '../support/site.ts';
import { apiFloor, barePods } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

export async function scriptRows(): Promise<Record<string, Row>> {
  await stockEnvironment('stock', BUSYBOX);
  const { task } = await scriptTask('stock', { command: 'untrusted true && echo 1 > $ROLLYARD_VERDICT' });
  const { warm, cold, rollout, quiet, start, withRollout } = await poolsFor(task);
  const [startBare, echo] = [await barePods(), await apiFloor()];

  return {
    'stock-cold-start': {
      name: 'Cold start of a stock image',
      floor: 'bare pod of the same shape, with no init container',
      samples: 6,
      async sample() {
        await quiet();
        const [model] = await site.podsOf(warm);
        const [floor, bare] = await timed(() =>
          startBare({ ...model!, spec: { ...model!.spec!, initContainers: [] } }),
        );
        const [ms, ready] = await timed(() => start(cold));
        await Promise.all([kube.delete(PODS, bare), site.rollouts.delete(ready)]);
        return [ms, floor];
      },
    },
    'script-grade': {
      name: 'Submit to reward, a check script with one call to the arena',
      floor: 'API floor',
      samples: 8,
      sample: () =>
        withRollout(async (ready) => {
          const [floor] = await timed(echo);
          const [ms, { status }] = await timed(async () =>
            rollout(await site.rollouts.end(ready, 'submit'), isFinished),
          );
          if (status.reward !== 1) throw new Error(`The check did not give 1: ${status.message}`);
          return [ms, floor];
        }),
    },
  };
}
