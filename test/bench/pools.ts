import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { isFinished, ROLLOUTS, type Rollout } from '../../operator/api/rollout.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { kube, site } from '../support/site.ts';
import { watching } from './measure.ts';

const { namespace } = site;
const QUIET_LIMIT_MS = 600_000;

/** Two copies of a built-in Task, each named like its Environment: one with a warm pool, and one with none. */
export async function poolsFor(task: string, size = 2, changes = {}) {
  const [warm, cold] = [`warm-${size}-${task}`, `cold-${size}-${task}`];
  const rollout = await watching(ROLLOUTS);
  let made: Promise<unknown> | undefined;
  /** Only for the rows that are run. */
  const make = () =>
    (made ??= Promise.all([
      site.environment(warm, { ...changes, warmPool: { min: size, max: size } }, task),
      site.environment(cold, changes, task),
    ]));

  /** Waits until the node has no pod to start or stop, with this many claimed. */
  const quiet = (claimed = 0) =>
    eventually(async () => {
      await make();
      const { items } = await kube.list(PODS, {
        namespace,
        labelSelector: `rollyard.dev/environment in (${warm},${cold})`,
      });
      const { status } = (await kube.get(ENVIRONMENTS, { namespace, name: warm }))!;
      const allRun = items.every(({ status }) => status?.containerStatuses?.every(({ ready }) => ready));
      if (items.length !== size + claimed || !allRun || status?.warm !== size)
        throw new Error('The pool is busy.');
    }, QUIET_LIMIT_MS);

  async function start(name = warm, spec = {}) {
    await make();
    return rollout(
      await site.rollouts.create({ task: name, ...spec }),
      ({ status }) => status.phase === 'Ready',
    );
  }

  /** Runs one sample against a Ready Rollout, on a quiet node. */
  async function withRollout<T>(work: (ready: Rollout) => Promise<T>, spec = {}) {
    const ready = await start(warm, spec);
    await quiet(1);
    return work(ready).finally(() => site.rollouts.delete(ready));
  }

  const submit = async (ready: Rollout) => rollout(await site.rollouts.end(ready, 'submit'), isFinished);

  return { submit, warm, cold, rollout, quiet, start, withRollout };
}
