import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import PQueue from 'p-queue';
import { artifactsOf, GATEWAY_AUDIENCE } from '../../operator/api/gateway.ts';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { readyStatus } from '../../operator/api/status.ts';
import { Rollouts } from '../../operator/client/rollouts.ts';
import { claim } from '../support/objects.ts';
import { API_KEY, providerServer } from '../support/provider.ts';
import { kube, site } from '../support/site.ts';
import { bareChurnMs, barePods } from './floor.ts';
import { timed, type Row } from './measure.ts';
import { poolsFor } from './pools.ts';

const CHURN = { rollouts: 30, concurrency: 6 };
const CROWD = { episodes: 200, pods: 4, steps: 10, budgetMiB: 500 };

export async function evalRows(): Promise<Record<string, Row>> {
  const { warm, cold, quiet, start } = await poolsFor('simple-dff');
  const startBare = await barePods();

  return {
    'eval-churn': {
      name: `An Eval of ${CHURN.rollouts} Verilog rollouts, ${CHURN.concurrency} at a time`,
      floor: 'as many bare pods, started and deleted',
      target: 1 / 0.7,
      samples: 1,
      async sample() {
        await quiet();
        const [model] = await site.podsOf(warm);
        const floor = await bareChurnMs(startBare, model!, CHURN);
        const spec = {
          tasks: [cold],
          agent: { reference: {} },
          attempts: CHURN.rollouts,
          concurrency: CHURN.concurrency,
        };
        const [ms, { status }] = await timed(async () => site.evals.finished(await site.evals.create(spec)));
        if (status.graded !== CHURN.rollouts || status.meanReward !== 1)
          throw new Error(JSON.stringify(status));
        return [ms, floor];
      },
    },

    'runner-memory': {
      name: `Peak RSS of a runner with ${CROWD.episodes} episodes at once, in MiB`,
      floor: 'the budget',
      target: 1,
      samples: 1,
      async sample() {
        const real = await Promise.all(Array.from({ length: CROWD.pods }, () => start(cold)));
        const mib = await driveCrowd(real.map(({ metadata }) => metadata.name));
        await Promise.all(real.map((rollout) => site.rollouts.delete(rollout)));
        return [mib, CROWD.budgetMiB];
      },
    },
  };
}

/** One node has no room for a pod each. So these Rollouts are marked Ready by hand, and their shells share a few real pods. */
async function driveCrowd(hosts: string[]) {
  const namespace = `crowd-${Date.now().toString(36)}`;
  const rollouts = new Rollouts(kube, namespace);
  await site.kubectl(['create', 'namespace', namespace]);
  await execa('kubectl', [
    '-n',
    namespace,
    'create',
    'secret',
    'generic',
    'agent-openai',
    `--from-literal=apiKey=${API_KEY}`,
  ]);
  const provider = providerServer().listen(0, '127.0.0.1');
  await once(provider, 'listening');

  const model = {
    name: 'openai/slow',
    secret: 'agent-openai',
    baseUrl: `http://127.0.0.1:${(provider.address() as any).port}/v1`,
    extra: { script: Array.from({ length: CROWD.steps }, () => [['shell', { command: 'seq 2000' }]]) },
  };
  const now = new Date();
  const times = { readyAt: now.toISOString(), expiresAt: new Date(+now + 600_000).toISOString() };
  const crowd = await new PQueue({ concurrency: 8 }).addAll(
    Array.from({ length: CROWD.episodes }, (_, index) => async () => {
      const { metadata } = await rollouts.create({ task: 'any', agent: { model } }, `episode-${index}`);
      return kube.patch(
        ROLLOUTS,
        metadata,
        { status: readyStatus({ ...claim, ...times }, { createdAt: times.readyAt }) },
        'status',
      );
    }),
  );

  const token = await site.kubectl([
    'create',
    'token',
    `${site.release}-runner`,
    '-n',
    site.system,
    `--audience=${GATEWAY_AUDIENCE}`,
  ]);
  const runner = execa('node', ['--max-semi-space-size=8', 'test/bench/runner.ts', namespace, ...hosts], {
    env: { TOKEN: token },
    reject: false,
    stdio: 'inherit',
  });
  try {
    for (const rollout of crowd) {
      const { status } = await rollouts.until(
        rollout,
        ({ spec, status }) => spec.submit || status.phase !== 'Ready',
      );
      if (status.agent?.usage?.steps !== CROWD.steps + 1) throw new Error(JSON.stringify(status));
      const trace = await text(
        await site.gateway.trace({ ...artifactsOf(rollout.metadata), namespace: site.namespace }),
      );
      if (trace.includes('"isError":true')) throw new Error(trace);
    }
    return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${runner.pid}/status`, 'utf8'))![1]) / 1024;
  } finally {
    runner.kill();
    provider.close();
    await site.kubectl(['delete', 'namespace', namespace]);
  }
}
