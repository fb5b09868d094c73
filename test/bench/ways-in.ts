// Commands through the client and the HTTP API.
import type { Rollout } from '../../operator/api/rollout.ts';
import { Rollyard } from '../../operator/client/rollyard.ts';
import { call } from '../support/api.ts';
import { site } from '../support/site.ts';
import { percentile, timed, type Pair, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const COMMANDS = 5;

export async function waysInRows(): Promise<Record<string, Row>> {
  const { withRollout } = await poolsFor('simple-dff');
  const rollyard = new Rollyard({ namespace: site.namespace });

  async function againstKubectl(
    { status }: Rollout,
    run: () => Promise<{ exitCode: number | null }>,
  ): Promise<Pair> {
    await run();
    const pairs: Pair[] = [];
    while (pairs.length < COMMANDS) {
      const [floor] = await timed(() => site.kubectl(['exec', status.podName!, '-c', 'env', '--', 'true']));
      const [ms, { exitCode }] = await timed(run);
      if (exitCode !== 0) throw new Error('The command failed.');
      pairs.push([ms, floor]);
    }
    return [0, 1].map((side) =>
      percentile(
        pairs.map((pair) => pair[side]!),
        0.5,
      ),
    ) as Pair;
  }

  const row = { floor: 'kubectl exec', target: 0.1, samples: 4 };
  return {
    'client-command': {
      ...row,
      name: 'One command through the TypeScript client',
      sample: () =>
        withRollout(async (ready) => {
          const rollout = await rollyard.attach(ready.metadata.name);
          return againstKubectl(ready, () => rollout.exec('true')).finally(() => rollout.disconnect());
        }),
    },
    'http-command': {
      ...row,
      name: "One command over HTTP, through the API server's proxy",
      sample: () =>
        withRollout((ready) =>
          againstKubectl(
            ready,
            async () =>
              (await call(`/rollouts/${ready.metadata.name}/exec`, { body: { command: 'true' } })).body,
          ),
        ),
    },
  };
}
