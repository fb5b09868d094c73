// Commands and bytes, through ssh, the client and the HTTP API.
import { randomBytes } from 'node:crypto';
import { execa } from 'execa';
import type { Rollout } from '../../operator/api/rollout.ts';
import { Rollyard } from '../../operator/client/rollyard.ts';
import { exec, exitCodeOf, logIn } from '../../operator/tools/ssh/connection.ts';
import { call } from '../support/api.ts';
import { site } from '../support/site.ts';
import { holdPort, sshOptions } from '../support/ssh.ts';
import { medianPair, timed, type Pair, type Row } from './measure.ts';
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
    return medianPair(COMMANDS, async () => {
      const [floor] = await timed(() => site.kubectl(['exec', status.podName!, '-c', 'env', '--', 'true']));
      const [ms, { exitCode }] = await timed(run);
      if (exitCode !== 0) throw new Error('The command failed.');
      return [ms, floor];
    });
  }

  const row = { floor: 'kubectl exec', target: 0.1, samples: 4 };
  return {
    command: {
      ...row,
      name: 'One command on an open ssh connection',
      target: 1 / 20,
      sample: () =>
        withRollout(async (ready) => {
          const client = await logIn(await site.gateway.tunnel(ready.metadata, 'ssh'));
          const run = async () => ({ exitCode: await exitCodeOf((await exec(client, 'true')).resume()) });
          return againstKubectl(ready, run).finally(() => client.end());
        }),
    },
    transfer: {
      name: '200 MB by stock ssh, through `rollyard connect`',
      floor: 'the same by port-forward to the pod',
      target: 2,
      samples: 3,
      sample: () =>
        withRollout(async ({ metadata, status }) => {
          const input = randomBytes(200_000_000);
          const upload = async (program: string, args: string[]) => {
            const held = await holdPort(program, ['-n', site.namespace, ...args]);
            const ssh = () =>
              execa('ssh', [...sshOptions(held.port), 'agent@127.0.0.1', 'cat > /dev/null'], { input });
            return (await timed(ssh).finally(held.stop))[0];
          };
          return [
            await upload('rollyard', ['connect', metadata.name]),
            await upload('kubectl', ['port-forward', status.podName!, ':2222']),
          ];
        }),
    },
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
