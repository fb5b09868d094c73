import { execa } from 'execa';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { site } from '../support/site.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const { namespace } = site;

export async function cliRows(): Promise<Record<string, Row>> {
  const { warm, quiet } = await poolsFor('simple-counter');

  return {
    'cli-start': {
      name: '`rollyard start` on a warm pool',
      floor: 'kubectl create, then kubectl wait',
      target: 1.5,
      samples: 8,
      async sample() {
        const manifest = {
          apiVersion: ROLLOUTS.apiVersion,
          kind: 'Rollout',
          metadata: { generateName: 'x-' },
          spec: { task: warm },
        };
        await quiet();
        const [floor, first] = await timed(async () => {
          const name = await site.kubectl(['create', '-o', 'name', '-f', '-'], JSON.stringify(manifest));
          await site.kubectl(['wait', '--for=condition=Ready', name]);
          return name;
        });
        await site.kubectl(['delete', first]);
        await quiet();
        const [ms, { stdout }] = await timed(() => execa('rollyard', ['-n', namespace, 'start', warm]));
        await site.kubectl(['delete', 'ryro', stdout]);
        return [ms, floor];
      },
    },

    'cli-help': {
      name: '`rollyard --help`',
      floor: 'node -e 0',
      target: 2,
      samples: 10,
      sample: async () => [
        (await timed(() => execa('rollyard', ['--help'])))[0],
        (await timed(() => execa('node', ['-e', '0'])))[0],
      ],
    },
  };
}
