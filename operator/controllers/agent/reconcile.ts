import type { Environment } from '../../api/environment.ts';
import { messageOf } from '../../api/errors.ts';
import type { Rollout } from '../../api/rollout.ts';
import { gatewayService } from '../../api/settings.ts';
import { signOff } from '../../client/sign-off.ts';
import { isRefusal } from '../../kube/errors.ts';
import { unschedulable } from '../../kube/pod-status.ts';
import type { Next } from '../../kube/queue.ts';
import { NETWORK_POLICIES, PODS } from '../../kube/resources.ts';
import { obstacleInRefusal, type Obstacle } from '../pool/obstacles.ts';
import type { World } from '../world.ts';
import { decide } from './decide.ts';
import { agentPod, agentPodName, egressPolicy, release } from './template.ts';

/** By the Rollout's key. The garbage collector takes the pod of one that is deleted. */
export async function reconcileAgent(world: World, key: string): Promise<Next> {
  const { kube } = world;
  const gatewayDownAtMs = world.gateway.downAtMs;
  const rollout = world.rollouts.get(key);
  if (!rollout?.spec.agent?.container) return 'done';

  const name = agentPodName(rollout);
  let step = decide({ rollout, pod: world.claims.agentPodOf(rollout), gatewayDownAtMs });
  // A result cannot be taken back, so none may rest on a cache.
  if (step.kind === 'signOff') step = decide({ rollout, pod: await kube.get(PODS, name), gatewayDownAtMs });

  if (step.kind === 'delete') await kube.delete(PODS, step.pod);
  else if (step.kind === 'release')
    world.agentPods.record(await kube.patch(PODS, name, release(step.pod, rollout)));
  else if (step.kind === 'signOff')
    world.rollouts.record(
      await signOff(kube, rollout, { agent: { exitCode: step.exitCode }, fault: step.fault }),
    );
  return 'done';
}

/** Resolves with what keeps the pod from a node, if anything does. */
export async function ensureAgentPod(
  world: World,
  rollout: Rollout,
  environment: Environment,
): Promise<Obstacle | undefined> {
  const { kube, keys, settings, gateway } = world;
  const { namespace, uid } = rollout.metadata;
  const agent = rollout.spec.agent?.container;
  const pod = world.claims.agentPodOf(rollout);
  if (pod || !agent) return pod && unschedulable(pod);
  const surroundings = {
    environment,
    token: keys.tokenFor(uid),
    gateway: { ip: gateway.address ?? '', host: gatewayService(settings).host },
    holdingImage: settings.graderImage,
    pullSecrets: settings.pullSecrets,
  };
  try {
    if (agent.egress.length > 0) await kube.apply(NETWORK_POLICIES, egressPolicy(agent, namespace));
    world.agentPods.record(await kube.create(PODS, namespace, agentPod(rollout, agent, surroundings)));
    return undefined;
  } catch (error) {
    if (isRefusal(error)) return obstacleInRefusal(messageOf(error));
    throw error;
  }
}
