// Only the leader counts, so sum these over the controller's pods.
import { Counter, Gauge, Histogram } from 'prom-client';
import { nameOf } from '../api/meta.ts';
import { isFinished } from '../api/rollout.ts';
import type { WorkQueue } from '../kube/queue.ts';
import { isWarm } from './pool/decide.ts';
import { isDefect } from './pool/obstacles.ts';
import type { World } from './world.ts';

const WHERE = ['namespace', 'environment'];
const buckets = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60, 300];

const starts = new Histogram({
  name: 'rollyard_start_seconds',
  help: 'From when the controller hears of a Rollout to Ready. A miss found no warm pod.',
  labelNames: [...WHERE, 'pool'],
  buckets,
});
const gradings = new Histogram({
  name: 'rollyard_grade_seconds',
  help: 'From when the agent is cut off to the result.',
  labelNames: WHERE,
  buckets,
});
const outcomes = new Counter({
  name: 'rollyard_rollouts_finished_total',
  help: 'Rollouts that have ended.',
  labelNames: ['namespace', 'phase', 'reason'],
});

/** Counts what happens to Rollouts. */
export function countRollouts({ rollouts }: World): void {
  const heardAtMs = new Map<string, number>();
  rollouts.onChange((rollout, change, former) => {
    const {
      metadata: { namespace, uid },
      status,
    } = rollout;
    const where = { namespace, environment: status.provenance?.environment ?? '' };
    const since = heardAtMs.get(uid);
    if (change === 'present' && status.phase === 'Pending')
      return void heardAtMs.set(uid, since ?? Date.now());

    heardAtMs.delete(uid);
    if (since !== undefined && status.readyAt)
      starts.observe(
        { ...where, pool: former?.status.conditions ? 'miss' : 'hit' },
        (Date.now() - since) / 1000,
      );
    if (!former || isFinished(former) || !isFinished(rollout)) return;
    outcomes.inc({ namespace, phase: status.phase, reason: status.reason });
    if (status.gradingAt)
      gradings.observe(where, (Date.parse(status.finishedAt ?? '') - Date.parse(status.gradingAt)) / 1000);
  });
}

type Sample = [labels: Record<string, string>, value: number];

function gauge(name: string, help: string, labelNames: string[], samples: () => Iterable<Sample>): void {
  new Gauge({
    name,
    help,
    labelNames,
    collect() {
      this.reset();
      for (const [labels, value] of samples()) this.inc(labels, value);
    },
  });
}

/** Shows how things stand, whenever metrics are read. */
export function measureState(world: World, queues: Record<string, WorkQueue>): void {
  const pools = (): string[] =>
    world.settings.namespaces.flatMap((namespace) => world.pools.keysIn(namespace));
  const whereIs = (pool: string): Sample[0] => {
    const { namespace, name } = nameOf(pool);
    return { namespace, environment: name };
  };

  gauge('rollyard_rollouts', 'Rollouts that exist.', ['namespace', 'phase'], () =>
    Map.groupBy(world.rollouts.values(), ({ metadata, status }) => `${metadata.namespace}/${status.phase}`)
      .entries()
      .map(([key, { length }]): Sample => [
        { namespace: nameOf(key).namespace, phase: nameOf(key).name },
        length,
      ]),
  );
  gauge('rollyard_pool_pods', 'Spare pods.', [...WHERE, 'state'], () =>
    pools().flatMap((pool): Sample[] => {
      const spares = world.pools.sparesIn(pool);
      const warm = spares.filter(isWarm).length;
      return [
        [{ ...whereIs(pool), state: 'warm' }, warm],
        [{ ...whereIs(pool), state: 'starting' }, spares.length - warm],
      ];
    }),
  );
  gauge(
    'rollyard_pools_broken',
    'Pools whose pods cannot start, for a cause other than a lack of room.',
    WHERE,
    () =>
      pools().map((pool): Sample => [whereIs(pool), Number(isDefect(world.pools.historyOf(pool).announced))]),
  );
  gauge('rollyard_queue_depth', 'Objects that wait for the controller to look at them.', ['queue'], () =>
    Object.entries(queues).map(([queue, { depth }]): Sample => [{ queue }, depth]),
  );
}
