// An Environment's status tells of its own pool.
import { isDeepStrictEqual } from 'node:util';
import { ENVIRONMENTS, type Environment, type EnvironmentStatus } from '../../api/environment.ts';
import { keyOf } from '../../api/meta.ts';
import { shorten } from '../../api/status.ts';
import { warn } from '../../kube/events.ts';
import { writeStatus } from '../../kube/status.ts';
import type { World } from '../world.ts';
import { isWarm, type Spare } from './decide.ts';
import type { Obstacle } from './obstacles.ts';

/** Counts change with every claim, and are not worth a write each. */
const STATUS_INTERVAL_MS = 2_000;

/** Resolves with how long a write that has been put off must wait. */
export async function publishStatus(
  world: World,
  environment: Environment,
  spares: Spare[],
  obstacle: Obstacle | undefined,
): Promise<number> {
  const history = world.pools.historyOf(keyOf(environment.metadata));
  const status = statusOf(environment, spares, obstacle, new Date().toISOString());
  if (isDeepStrictEqual(status, environment.status)) return Infinity;
  const dueInMs = history.statusWrittenAtMs + STATUS_INTERVAL_MS - Date.now();
  if (dueInMs > 0) return dueInMs;

  history.statusWrittenAtMs = Date.now();
  world.environments.record(await writeStatus(world.kube, ENVIRONMENTS, environment, status));
  if (obstacle && obstacle.reason !== environment.status?.conditions[0]?.reason) {
    await warn(world.kube, 'Environment', environment, obstacle);
  }
  return Infinity;
}

function statusOf(
  environment: Environment,
  spares: Spare[],
  obstacle: Obstacle | undefined,
  now: string,
): EnvironmentStatus {
  const warm = spares.filter(isWarm).length;
  const status = obstacle ? 'False' : 'True';
  const former = environment.status?.conditions[0];
  const { reason, message } = obstacle ?? {
    reason: 'Available',
    message: 'Nothing keeps pods from starting.',
  };
  const lastTransitionTime = former?.status === status ? former.lastTransitionTime : now;
  return {
    warm,
    starting: spares.length - warm,
    conditions: [{ type: 'Ready', status, reason, message: shorten(message), lastTransitionTime }],
  };
}
