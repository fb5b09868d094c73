import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { ROLLOUTS, type Rollout } from '../../operator/api/rollout.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { kube, site } from '../support/site.ts';
import { watching } from './measure.ts';

const { namespace } = site;
const WARM = 2;

/** Two copies of a built-in Task, each named like its Environment: one with a warm pool, and one with none. */
export async function poolsFor(task: string) {
  const [warm, cold] = [`warm-${task}`, `cold-${task}`];
  const rollout = await watching(ROLLOUTS);
  await site.environment(warm, { warmPool: { min: WARM, max: WARM } }, task);
  await site.environment(cold, {}, task);

  /** Waits until the node has no pod to start or stop, with this many claimed. */
  const quiet = (claimed = 0) =>
    eventually(async () => {
      const { items } = await kube.list(PODS, {
        namespace,
        labelSelector: `rollyard.dev/environment in (${warm},${cold})`,
      });
      const { status } = (await kube.get(ENVIRONMENTS, { namespace, name: warm }))!;
      const allRun = items.every(({ status }) => status?.containerStatuses?.every(({ ready }) => ready));
      if (items.length !== WARM + claimed || !allRun || status?.warm !== WARM)
        throw new Error('The pool is busy.');
    });

  const start = async (name = warm, spec = {}) =>
    rollout(await site.rollouts.create({ task: name, ...spec }), ({ status }) => status.phase === 'Ready');

  /** Runs one sample against a Ready Rollout, on a quiet node. */
  async function withRollout<T>(work: (ready: Rollout) => Promise<T>, spec = {}) {
    const ready = await start(warm, spec);
    await quiet(1);
    return work(ready).finally(() => site.rollouts.delete(ready));
  }

  return { warm, cold, rollout, quiet, start, withRollout };
}
