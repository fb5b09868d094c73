// Many Rollouts at once.
import { site } from '../support/site.ts';
import { times } from '../support/times.ts';
import { apiFloor, bareChurnMs, barePods } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';
import { countWrites } from './writes.ts';

const TASK = 'simple-dff';
const BURST = 100;
const CHURN = { rollouts: 60, concurrency: 15 };
const WRITES = { rollouts: 12, concurrency: 2, budget: 10 };

const small = { requests: { cpu: '2m', memory: '16Mi' }, limits: { memory: '384Mi' } };
const SMALL_REQUESTS = { resources: { env: small, grader: small, sandbox: small } };

export async function throughputRows(): Promise<Record<string, Row>> {
  const [few, many] = [await poolsFor(TASK, 2, SMALL_REQUESTS), await poolsFor(TASK, BURST, SMALL_REQUESTS)];
  const [startBare, echo] = [await barePods(), await apiFloor()];

  /** The starter file compiles, so the testbench runs in full. */
  async function wholeRollout(spec = {}) {
    const graded = await few.submit(await few.start(few.warm, spec));
    if (graded.status.phase !== 'Graded') throw new Error(JSON.stringify(graded.status));
  }

  return {
    churn: {
      name: `${CHURN.rollouts} rollouts from create to reward, ${CHURN.concurrency} at a time`,
      floor: 'as many bare pods, started and deleted',
      target: 1 / 0.7,
      samples: 1,
      async sample() {
        await few.quiet();
        const floor = await bareChurnMs(startBare, (await site.podsOf(few.warm))[0]!, CHURN);
        const [ms] = await timed(() => times(CHURN.rollouts, wholeRollout, CHURN.concurrency));
        return [ms, floor];
      },
    },

    writes: {
      name: 'API writes for each rollout, from creation to expiry',
      floor: 'the budget',
      target: 1,
      samples: 1,
      async sample() {
        await site.kubectl(['delete', 'ryro', '--all']);
        await few.quiet();
        const writes = await countWrites(async () => {
          await times(
            WRITES.rollouts,
            () => wholeRollout({ ttlSecondsAfterFinished: 1 }),
            WRITES.concurrency,
          );
          await site.kubectl(['wait', '--for=delete', 'ryro', '--all']);
          await few.quiet();
        });
        return [writes / WRITES.rollouts, WRITES.budget];
      },
    },

    burst: {
      name: `${BURST} Rollouts at once, on a warm pool of as many`,
      floor: 'API burst floor',
      target: 1.65,
      samples: 1,
      async sample() {
        await many.quiet();
        // The first burst opens the connections.
        await times(BURST, echo);
        const [floor] = await timed(() => times(BURST, echo));
        const [ms] = await timed(() => times(BURST, () => many.start()));
        return [ms, floor];
      },
      async tidy() {
        await site.tidy();
        await site.kubectl([
          'wait',
          '--for=delete',
          'pods',
          '-l',
          `rollyard.dev/environment=${many.warm}`,
          '--timeout=600s',
        ]);
      },
    },
  };
}
