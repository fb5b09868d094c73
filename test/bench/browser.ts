import { WebSocket } from 'ws';
import { digestOf } from '../../operator/api/digest.ts';
import { cdpPath, TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { isFinished } from '../../operator/api/rollout.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { kube, site } from '../support/site.ts';
import { attachToPage, roundTripProgram } from './cdp.ts';
import { apiFloor, ECHO_POD } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const PSS_BUDGET_MIB = 350;
const SUM_PSS = `cat /proc/[0-9]*/smaps_rollup 2>/dev/null | awk '$1 == "Pss:" { sum += $2 } END { print sum / 1024 }'`;

export async function browserRows(): Promise<Record<string, Row>> {
  const { warm, cold, rollout, quiet, start, withRollout } = await poolsFor('2048-reach-256');
  const route = throughApiServer(kube, site.namespace);
  const floor = await apiFloor();

  async function timeToScreenshot(task: string) {
    await quiet();
    const [ms, ready] = await timed(async () => {
      const started = await start(task);
      const { url, options, token } = await route();
      const socket = new WebSocket(url + cdpPath(started.metadata), {
        ...(options as object),
        headers: { [TOKEN_HEADER]: token },
      });
      await (
        await attachToPage(socket)
      )('Page.captureScreenshot');
      socket.terminate();
      return started;
    });
    await site.rollouts.delete(ready);
    return ms;
  }

  const inPod = async (pod: string[], command: string[], input?: string) =>
    Number(await site.kubectl(['exec', '-i', ...pod, '--', ...command], input));

  return {
    'browser-start': {
      name: 'Create to first screenshot, warm',
      floor: 'the same, cold',
      target: 0.1,
      samples: 8,
      sample: async () => [await timeToScreenshot(warm), await timeToScreenshot(cold)],
    },

    'browser-cdp': {
      name: 'A CDP round trip through the gateway',
      floor: "the same on the pod's loopback",
      target: 2.5,
      samples: 5,
      sample: () =>
        withRollout(
          async ({ status }) => {
            const from = (pod: string[], url: string) =>
              inPod(pod, ['node', '--input-type=module'], roundTripProgram(url));
            return [
              await from([ECHO_POD], `${status.endpoints!.cdp}/json/version?token=bench`),
              await from([status.podName!, '-c', 'grader'], 'http://127.0.0.1:9222/json/version'),
            ];
          },
          { access: { tokenHash: digestOf('bench') } },
        ),
    },

    'browser-memory': {
      name: 'PSS of an idle browser pod, in MiB',
      floor: 'the budget',
      target: 1,
      samples: 3,
      sample: () =>
        withRollout(async ({ status }) => {
          const pss = (container: string) => inPod([status.podName!, '-c', container], ['sh', '-c', SUM_PSS]);
          return [(await pss('env')) + (await pss('grader')), PSS_BUDGET_MIB];
        }),
    },

    'browser-grade': {
      name: 'Submit to reward: 2048',
      floor: 'API floor',
      samples: 8,
      sample: () =>
        withRollout(async (ready) => {
          const [floorMs] = await timed(floor);
          const [ms] = await timed(async () => rollout(await site.rollouts.end(ready, 'submit'), isFinished));
          return [ms, floorMs];
        }),
    },
  };
}
