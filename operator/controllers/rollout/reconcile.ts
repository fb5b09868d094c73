import { failure, type Outcome } from '../../api/result.ts';
import { awaitsControl, ROLLOUTS, type Rollout } from '../../api/rollout.ts';
import { claimantIn } from '../../api/sidecar.ts';
import { finishedStatus, historyOf, pendingStatus, readyStatus } from '../../api/status.ts';
import { taskDigest } from '../../api/task.ts';
import { Rollouts } from '../../client/rollouts.ts';
import { warn } from '../../kube/events.ts';
import type { Next } from '../../kube/queue.ts';
import { PODS, type Pod } from '../../kube/resources.ts';
import { writeStatus } from '../../kube/status.ts';
import { ensureAgentPod } from '../agent/reconcile.ts';
import { isRepeat } from '../eval/repeats.ts';
import type { World } from '../world.ts';
import { assign, claimOf } from './claim.ts';
import { controlFor } from './control.ts';
import { decide, POD_STARTING, type Step } from './decide.ts';
import { observe, observeAfresh } from './observe.ts';
import type { Terms } from './terms.ts';

/** An order is repeated until the status shows that it took effect. */
const REPEAT_ORDER_MS = 1_000;
const CACHE_CATCH_UP_MS = 50;
const AGAIN: Next = { afterMs: 0 };

export async function reconcileRollout(world: World, key: string): Promise<Next> {
  const rollout = world.rollouts.get(key);
  if (!rollout || rollout.metadata.deletionTimestamp) return 'done';

  let step = decide(observe(world, rollout), Date.now());
  if (isFinal(step)) {
    step = decide(await observeAfresh(world, rollout), Date.now());
    // The cache is behind. A pod may only be reserved in the same turn as it was picked.
    if (step.kind === 'claim') return { afterMs: CACHE_CATCH_UP_MS };
  }

  switch (step.kind) {
    case 'claim':
      return claim(world, rollout, step.pod, step.terms);
    case 'placeAgent':
      return placeAgent(world, rollout, step.terms);
    case 'explain':
      await explain(world, rollout, step.reason, step.message);
      return { afterMs: step.untilMs - Date.now() };
    case 'order':
      await world.sidecars.order(step.pod, step.order);
      return { afterMs: REPEAT_ORDER_MS };
    case 'finish':
      return finish(world, rollout, step.outcome);
    case 'wait':
      return { afterMs: step.untilMs - Date.now() };
    case 'startControl':
      return startControl(world, rollout);
    case 'expire':
      await world.kube.delete(ROLLOUTS, rollout);
      return 'done';
  }
}

/** A result cannot be taken back, so none may rest on a cache. */
function isFinal(step: Step): boolean {
  return step.kind === 'finish' || (step.kind === 'order' && step.order.kind === 'death');
}

async function claim(world: World, rollout: Rollout, pod: Pod, terms: Terms): Promise<Next> {
  world.rush.noteClaim(Date.now());
  const heard = await assign(world, rollout, pod, terms);
  if (claimantIn(heard)?.uid !== rollout.metadata.uid) return AGAIN;
  if (heard.phase === 'refused') return finish(world, rollout, failure(heard.reason, heard.message));

  if (heard.phase === 'staging') {
    await explain(
      world,
      rollout,
      'Staging',
      "The Task's files are being fetched from the artifact store, or prepared.",
    );
    return AGAIN;
  }
  if (heard.phase === 'staged' && heard.taskDigest === taskDigest(terms.task)) {
    if (await isRepeat(world, rollout)) {
      await world.kube.delete(ROLLOUTS, rollout);
      return 'done';
    }
    const claimed = claimOf({ ...heard, rollout, pod, terms }, world, Date.now());
    await write(world, rollout, readyStatus(claimed, historyOf(rollout)));
    world.rush.noteClaim(Date.now());
    return AGAIN;
  }

  // The Task changed, or the clock ran out, in the middle of the claim. Writing first makes sure
  // that no other controller can still commit this pod.
  await explain(
    world,
    rollout,
    'ClaimInterrupted',
    `Pod ${pod.metadata.name} went stale. Another will be used.`,
  );
  await world.kube.delete(PODS, pod);
  return { afterMs: REPEAT_ORDER_MS };
}

async function placeAgent(world: World, rollout: Rollout, { environment, pool }: Terms): Promise<Next> {
  const obstacle = await ensureAgentPod(world, rollout, environment);
  if (obstacle?.reason === 'PodRejected')
    return finish(
      world,
      rollout,
      failure('InvalidAgent', `The agent's pod was refused: ${obstacle.message}`),
    );
  if (obstacle) {
    world.pools.historyOf(pool).noteAgentRefusal(obstacle, Date.now());
    await explain(world, rollout, obstacle.reason, obstacle.message);
  }
  return { afterMs: REPEAT_ORDER_MS };
}

async function startControl(world: World, rollout: Rollout): Promise<Next> {
  const { name, spec } = controlFor(rollout);
  world.rollouts.record(await new Rollouts(world.kube, name.namespace).create(spec, name.name));
  return AGAIN;
}

async function explain(world: World, rollout: Rollout, reason: string, message: string): Promise<void> {
  const status = pendingStatus(reason, message, historyOf(rollout));
  if (status.reason === rollout.status.reason && status.message === rollout.status.message) return;
  await write(world, rollout, status);
  if (reason !== rollout.status.reason && reason !== POD_STARTING.reason) {
    await warn(world.kube, 'Rollout', rollout, status);
  }
}

async function finish(world: World, rollout: Rollout, outcome: Outcome): Promise<Next> {
  const status = finishedStatus(outcome, historyOf(rollout), new Date().toISOString());
  // The sidecar stored a 0 as the result, ahead of the control. If that does not stand, nothing may point to it.
  const isOverturned = awaitsControl(rollout) && outcome.phase !== 'Graded';
  await write(world, rollout, isOverturned ? { ...status, artifacts: { result: null } } : status);
  return AGAIN;
}

async function write(world: World, rollout: Rollout, status: object): Promise<void> {
  world.rollouts.record(await writeStatus(world.kube, ROLLOUTS, rollout, status));
}
