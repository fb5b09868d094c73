// The controller with many Rollouts, on simulated nodes. One simulation serves all the rows.
import { simulate } from '../scale/simulate.ts';
import { percentile, type Row } from './measure.ts';

const SIZE = 10_000;
const [BUDGET_MIB, BUDGET_MS] = [300, 10_000];

export function scaleRows(): Record<string, Row> {
  let simulation: ReturnType<typeof simulate> | undefined;
  async function stages() {
    const [empty, full] = (await (simulation ??= simulate({ sizes: [0, SIZE] }))).stages;
    return { empty: empty!, full: full! };
  }

  return {
    'scale-memory': {
      name: `Peak RSS of the controller with ${SIZE} simulated Rollouts, in MiB`,
      floor: 'the budget',
      target: 1,
      samples: 1,
      sample: async () => [(await stages()).full.memory.controllerPeak, BUDGET_MIB],
    },

    'scale-start': {
      name: 'A simulated warm start beside them',
      floor: 'the same in an empty cluster',
      target: 1.5,
      samples: 1,
      async sample() {
        const { empty, full } = await stages();
        return [percentile(full.warmStartsMs, 0.5), percentile(empty.warmStartsMs, 0.5)];
      },
    },

    'scale-restart': {
      name: "From that controller's death until a new Rollout is Ready",
      floor: 'the budget',
      target: 1,
      samples: 1,
      sample: async () => [(await stages()).full.restartMs, BUDGET_MS],
    },
  };
}
