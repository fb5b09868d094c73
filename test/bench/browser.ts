import { WebSocket } from 'ws';
import { digestOf } from '../../operator/api/digest.ts';
import { cdpPath, TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { kube, site } from '../support/site.ts';
import { attachToPage } from './cdp.ts';
import { apiFloor, bundled, ECHO_POD } from './floor.ts';
import { pssOf } from './footprint.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const PSS_BUDGET_MIB = 350;
const TOKEN = 'bench';

export async function browserRows(): Promise<Record<string, Row>> {
  const { warm, cold, quiet, start, submit, withRollout } = await poolsFor('2048-reach-256');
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

  const probe = await bundled('test/bench/probe.ts');

  /** From another pod through the gateway, and then from the sidecar's container over loopback. */
  const againstLoopback = (kind: string): Pick<Row, 'floor' | 'samples' | 'sample'> => ({
    floor: "the same on the pod's loopback",
    samples: 3,
    sample: () =>
      withRollout(
        async ({ status: { endpoints, podName } }) => {
          const [outside, inside] = kind.startsWith('cdp')
            ? [`${endpoints!.cdp}/json/version`, 'http://127.0.0.1:9222/json/version']
            : [endpoints!.rfb, 'vnc://127.0.0.1:5900'];
          const from = async (pod: string[], url: string) =>
            Number(
              await site.kubectl(
                ['exec', '-i', ...pod, '--', 'node', '--input-type=module', '-', kind, url],
                probe,
              ),
            );
          return [
            await from([ECHO_POD], `${outside}?token=${TOKEN}`),
            await from([podName!, '-c', 'grader'], inside),
          ];
        },
        { access: { tokenHash: digestOf(TOKEN) } },
      ),
  });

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
      target: 2.5,
      ...againstLoopback('cdp-round-trip'),
    },
    'cdp-screenshot': {
      name: 'A screenshot over cdp, through the gateway',
      target: 1.25,
      ...againstLoopback('cdp-screenshot'),
    },
    'rfb-screenshot': {
      name: 'A screenshot over rfb, through the gateway',
      target: 1.25,
      ...againstLoopback('rfb-screenshot'),
    },
    'rfb-raw': {
      name: 'The same, uncompressed',
      target: 1.25,
      ...againstLoopback('rfb-raw'),
    },

    'browser-memory': {
      name: 'PSS of an idle browser pod, in MiB',
      floor: 'the budget',
      target: 1,
      samples: 3,
      sample: () => withRollout(async (ready) => [pssOf((await site.pod(ready))!), PSS_BUDGET_MIB]),
    },

    'browser-grade': {
      name: 'Submit to reward: 2048',
      floor: 'API floor',
      target: 10,
      samples: 8,
      sample: () =>
        withRollout(async (ready) => {
          const [floorMs] = await timed(floor);
          const [ms] = await timed(() => submit(ready));
          return [ms, floorMs];
        }),
    },
  };
}
