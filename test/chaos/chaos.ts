// An Eval whose right rewards are known, while everything around it is broken in turn.
import { deepEqual } from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { isOver } from '../../operator/api/eval.ts';
import { ROLLOUTS, type Rollout } from '../../operator/api/rollout.ts';
import { fetchRows } from '../../operator/client/evals.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { eventually } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import type { Production } from '../support/production.ts';
import { WRONG_DFF } from '../support/rollouts.ts';
import { kube } from '../support/site.ts';

const REWARDS = { right: 1, wrong: 0 };
const STORE_OUTAGE_MS = 4_000;

const inNode = async (...command: string[]) =>
  (await execa('node', ['hack/node-exec.ts', ...command])).stdout;

/** Each rejects if it found nothing to break. */
function faultsFor(release: Production, running: () => Rollout[]) {
  async function killService(component: string, turn: number) {
    const pods = await release.servicePods(component);
    const pod = pods[turn % pods.length]!;
    await signalContainer(pod, component);
    // Or the kubelet would wait longer before each restart.
    await release.kubectl(['delete', 'pod', pod.metadata.name, '--force', '--grace-period=0']);
  }
  return {
    controller: (turn: number) => killService('controller', turn),
    sidecar: async () => signalContainer(await release.pod(running().at(-1)!), 'grader'),
    gateway: (turn: number) => killService('gateway', turn),
    pod: () => release.kubectl(['delete', 'pod', running().at(-1)!.status.podName!, '--wait=false']),
    runner: (turn: number) => killService('runner', turn),
    store: async () => {
      await release.routeToStore(false);
      // Connections that are open would go on.
      await inNode('conntrack', '--delete', '--orig-port-dst', '8333', '-p', 'tcp').catch(() => {});
      await sleep(STORE_OUTAGE_MS);
      await eventually(() => release.routeToStore(true));
    },
    // Forgetting a connection's address translation makes the next packet reset it.
    watches: () => inNode('conntrack', '--delete', '--orig-dst', '10.96.0.1'),
    // The node has its own process IDs, so this finds no other cluster's.
    apiServer: async () => {
      await inNode('sh', '-c', 'kill -KILL "$(pidof -s kube-apiserver)"');
      await sleep(1_000);
      await eventually(() => release.kubectl(['get', '--raw=/readyz']));
    },
  };
}

export async function chaos(
  release: Production,
  { rollouts, pauseMs, rounds = Infinity, say = (_line: string) => {} }: any,
) {
  await release.task('right', { solve: 'sleep 1' });
  await release.task('wrong', { solve: 'sleep 1', solution: [{ path: 'sources/dff.sv', text: WRONG_DFF }] });

  const stop = new AbortController();
  const cache = new Cache(kube, ROLLOUTS, [{ namespace: release.namespace }]);
  await cache.start({ signal: stop.signal, onError() {} });
  const seen = new Map<string, Rollout>();
  cache.onChange((rollout) => seen.set(rollout.metadata.uid, rollout));

  const spec = {
    tasks: Object.keys(REWARDS),
    attempts: rollouts / 2,
    agent: { reference: {} },
    concurrency: 4,
    retries: 20,
    timeoutSeconds: 120,
  };
  let evaluation = await release.evals.create(spec);
  const finishing = release.evals
    .finished(evaluation, (latest) => (evaluation = latest))
    .then((latest) => (evaluation = latest));

  const faults = Object.entries(
    faultsFor(release, () => [...cache.values()].filter(({ status }) => status.phase === 'Ready')),
  );
  const dealt = Object.fromEntries(faults.map(([name]) => [name, 0]));
  for (let turn = 0; !isOver(evaluation) && turn < rounds * faults.length; turn++) {
    const [name, fault] = faults[turn % faults.length]!;
    await eventually(
      async () => isOver(evaluation) || (await fault(dealt[name]!).then(() => ++dealt[name]!)),
      600_000,
    );
    say(`${name}: ${evaluation.status.graded ?? 0} of ${rollouts} graded`);
    // A whole round without calm would leave a small cluster no time to get anything done.
    await Promise.race([
      finishing,
      sleep(turn % faults.length === faults.length - 1 ? 10 * pauseMs : pauseMs, undefined, { ref: false }),
    ]);
  }
  await finishing;

  const rows = await eventually(() => fetchRows(evaluation, release.gateway));
  /** Those that a Rollout has had, and any beyond a full pool. */
  async function leaked() {
    const used = new Set([...seen.values()].map(({ status }) => status.podUID));
    const { spent = [], spare = [] } = Object.groupBy(await release.podsOf('verilog'), ({ metadata }) =>
      used.has(metadata.uid) ? 'spent' : 'spare',
    );
    return [...spent, ...spare.slice(release.values.environments.verilog.warmPool.max)];
  }
  // A pod that was started for a Rollout which another then served takes a moment to be retired.
  await eventually(async () => deepEqual(await leaked(), []), 60_000).catch((error) =>
    console.error(error.message),
  );
  stop.abort();

  const graded = [...seen.values()].filter(({ status }) => status.phase === 'Graded');
  const pods = [...seen.values()].flatMap(({ status }) => status.podUID ?? []);
  const attemptOf = ({ metadata, spec: { task } }: Rollout) =>
    `${task} ${metadata.labels!['rollyard.dev/attempt']}`;
  const harm = {
    wrongRewards:
      graded.filter(({ spec: { task }, status }) => status.reward !== REWARDS[task]).length +
      rows.filter(({ task, reward }) => reward !== undefined && reward !== REWARDS[task]).length,
    missingAttempts: rollouts - rows.filter(({ phase }) => phase === 'Graded').length,
    doubledAttempts: graded.length - new Set(graded.map(attemptOf)).size,
    sharedPods: pods.length - new Set(pods).size,
    leakedPods: (await leaked()).length,
  };
  return { harm, dealt, retried: evaluation.status.retried };
}
