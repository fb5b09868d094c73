// From a request for one Rollout until it can be used.
import { PODS } from '../../operator/kube/resources.ts';
import { call } from '../support/api.ts';
import { kube, site } from '../support/site.ts';
import { apiFloor, bareGone, barePods } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

/** The kubelet looks at its containers once a second. */
const RELIST_MS = 1_000;
const COLD_SAMPLES = 12;

export async function startRows(): Promise<Record<string, Row>> {
  const { warm, cold, quiet, start } = await poolsFor('simple-counter');
  const [startBare, echo] = [await barePods(), await apiFloor()];
  let coldStarts = 0;

  return {
    'warm-start': {
      name: 'Warm start: create to Ready',
      floor: 'API floor',
      target: 1.4,
      p90Target: 3,
      samples: 20,
      async sample() {
        await quiet();
        const [floor] = await timed(echo);
        const [ms, ready] = await timed(() => start());
        await site.rollouts.delete(ready);
        return [ms, floor];
      },
    },

    'http-start': {
      name: "Warm start over HTTP, to the first command's output",
      floor: 'API floor',
      target: 6,
      samples: 10,
      async sample() {
        await quiet();
        const [floor] = await timed(echo);
        const [ms, name] = await timed(async () => {
          const { body: started } = await call('/rollouts', { body: { task: warm } });
          const { body } = await call(`/rollouts/${started.name}/exec`, { body: { command: 'echo hello' } });
          if (body.stdout !== 'hello\n') throw new Error(JSON.stringify(body));
          return started.name;
        });
        await site.rollouts.delete(await site.rollouts.get(name));
        return [ms, floor];
      },
    },

    'cold-start': {
      name: 'Cold start: create to Ready',
      floor: 'bare pod of the same shape',
      target: 1.25,
      samples: COLD_SAMPLES,
      async sample() {
        await quiet();
        const [model] = await site.podsOf(warm);
        // Both follow a bare pod's Ready, and so a look of the kubelet's. The pause goes through all of its period.
        const pauseMs = RELIST_MS * (1 + coldStarts++ / COLD_SAMPLES);
        const first = await startBare(model!);
        const [floor, second] = await timed(() => startBare(model!), pauseMs);
        const [ms, ready] = await timed(() => start(cold), pauseMs);
        await Promise.all([kube.delete(PODS, first), kube.delete(PODS, second), site.rollouts.delete(ready)]);
        await bareGone();
        return [ms, floor];
      },
    },
  };
}
