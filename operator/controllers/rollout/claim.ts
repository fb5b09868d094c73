// The first two steps of a claim. The pod's own reconciler takes the third.
import { digestOf } from '../../api/digest.ts';
import type { Capability } from '../../api/environment.ts';
import {
  artifactsOf,
  cdpPath,
  filesOf,
  GATEWAY_PORTS,
  loginOf,
  GRANT_AUDIENCE,
  type Grant,
} from '../../api/gateway.ts';
import { httpUrl } from '../../api/http.ts';
import type { Claim, Rollout } from '../../api/rollout.ts';
import { gatewayService } from '../../api/settings.ts';
import type { Assignment } from '../../api/sidecar.ts';
import { taskDigest } from '../../api/task.ts';
import type { Pod } from '../../kube/resources.ts';
import { imagesOf } from '../pod/facts.ts';
import type { Heard } from '../sidecars.ts';
import type { World } from '../world.ts';
import type { Terms } from './terms.ts';

const GRANT_MARGIN_SECONDS = 3600;

/** Reserves the pod at once, so that no other Rollout is offered it. */
export function assign(world: World, rollout: Rollout, pod: Pod, terms: Terms): Promise<Heard> {
  const { name, namespace, uid, creationTimestamp } = rollout.metadata;
  const { task, pool, args, seed, prompt, timeoutSeconds, gradingTimeoutSeconds } = terms;
  const { agent, judge, regrade } = rollout.spec;
  if (!world.claims.claimantOf(pod)) world.pools.historyOf(pool).noteClaim(Date.now());
  world.sidecars.presume(pod, { phase: 'assigning', rollout: { name, uid } });

  const earlier = regrade ? [artifactsOf({ namespace, uid: regrade.uid })] : [];
  const grant: Grant = { writes: artifactsOf(rollout.metadata), reads: [filesOf(task.metadata), ...earlier] };
  const lifetime =
    rollout.spec.startTimeoutSeconds + timeoutSeconds + gradingTimeoutSeconds + GRANT_MARGIN_SECONDS;
  const assignment: Assignment = {
    rollout: { name, namespace, uid, createdAt: creationTimestamp },
    task: { name: task.metadata.name, digest: taskDigest(task) },
    visible: task.spec.visible,
    hidden: task.spec.hidden,
    grader: task.spec.grader,
    args,
    seed,
    prompt,
    judge,
    regrade,
    timeoutSeconds,
    gradingTimeoutSeconds,
    onExpiry: !agent ? 'grade' : (agent.model ?? agent.container) ? 'awaitSignOff' : 'fail',
    isUntouched: agent?.none !== undefined,
    grant: world.keys.sign(GRANT_AUDIENCE, grant, lifetime),
  };
  return world.sidecars.order(pod, { kind: 'assign', assignment });
}

interface Staged {
  rollout: Rollout;
  pod: Pod;
  terms: Terms;
  networkPolicy: Claim['networkPolicy'];
  judge?: string;
}

export function claimOf(
  { rollout, pod, terms, networkPolicy, judge }: Staged,
  { settings, keys }: World,
  nowMs: number,
): Claim {
  const { task, environment } = terms;
  return {
    podName: pod.metadata.name,
    podUID: pod.metadata.uid,
    podIP: pod.status?.podIP ?? '',
    prompt: terms.prompt,
    seed: terms.seed,
    endpoints: endpointsOf(rollout, environment.spec.capabilities, gatewayService(settings).host),
    networkPolicy,
    provenance: {
      taskDigest: taskDigest(task),
      environment: environment.metadata.name,
      images: imagesOf(pod),
      judge,
    },
    agentTokenHash: rollout.spec.agent?.container && digestOf(keys.tokenFor(rollout.metadata.uid)),
    readyAt: new Date(nowMs).toISOString(),
    expiresAt: new Date(nowMs + terms.timeoutSeconds * 1000).toISOString(),
    gradingTimeoutSeconds: terms.gradingTimeoutSeconds,
  };
}

function endpointsOf({ metadata }: Rollout, capabilities: Capability[], host: string): Claim['endpoints'] {
  const urls: Record<Capability, string> = {
    ssh: `ssh://${loginOf(metadata)}@${host}:${GATEWAY_PORTS.ssh}`,
    cdp: httpUrl(host, GATEWAY_PORTS.http) + cdpPath(metadata),
    rfb: `vnc://${loginOf(metadata)}@${host}:${GATEWAY_PORTS.rfb}`,
  };
  return Object.fromEntries(capabilities.map((capability) => [capability, urls[capability]]));
}
