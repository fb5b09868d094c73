// A container agent's pod. It is made before Ready, so that it has its quota and its node, and held back until then.
import type { ContainerAgent } from '../../api/agent.ts';
import type { Environment } from '../../api/environment.ts';
import { GROUP, nameStem, ownedBy, type ObjectName } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import type { Manifest } from '../../kube/client.ts';
import type { Pod } from '../../kube/resources.ts';
import { fingerprint } from '../fingerprint.ts';
import { confinedAs, fromField } from '../pod/confinement.ts';
import { LABELS } from '../pod/facts.ts';
import { DO_NOT_DISRUPT, NO_MESH, pullSecretsFor } from '../pod/template.ts';
import { DNS_RULE, egressRule } from '../pool/network-policy.ts';
import { activeDeadlineSeconds } from '../rollout/deadlines.ts';

/** An init container waits for this annotation. Of those that a release adds, it is the one that is never empty. */
export const RELEASED = `${GROUP}/seed`;
export const EGRESS_LABEL = `${GROUP}/egress`;

/** Known only at Ready, so they come through annotations. That also keeps Kubernetes from expanding `$(NAME)` in them. */
const LATE_VARIABLES = ['prompt', 'seed', 'ssh', 'cdp', 'rfb'] as const;

export function agentPodName({ metadata: { namespace, name, uid } }: Rollout): ObjectName {
  return { namespace, name: `${nameStem(name, 51)}-agent-${uid.slice(0, 5)}` };
}

function egressKey({ egress }: ContainerAgent): string {
  return fingerprint(egress);
}

/** Adds to the chart's policy, which allows only the gateway. All agents with the same rules share one. */
export function egressPolicy(agent: ContainerAgent, namespace: string): Manifest {
  const key = egressKey(agent);
  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { namespace, name: `rollyard.agents.${key}`, labels: { [EGRESS_LABEL]: key } },
    spec: {
      podSelector: { matchLabels: { [EGRESS_LABEL]: key } },
      policyTypes: ['Egress'],
      egress: [DNS_RULE, ...agent.egress.map(egressRule)],
    },
  };
}

interface Surroundings {
  environment: Environment;
  token: string;
  /** Any image that has a shell, and that the node has already. */
  holdingImage: string;
  pullSecrets?: string[];
  gateway: { ip: string; host: string };
}

export function agentPod(
  rollout: Rollout,
  agent: ContainerAgent,
  { environment, token, gateway, holdingImage, pullSecrets }: Surroundings,
): object {
  const { images, scheduling, runtimeClassName } = environment.spec;
  const { image, command, args, resources, runAsUser } = agent;
  const container = {
    name: 'agent',
    image,
    imagePullPolicy: images.pullPolicy,
    command,
    args,
    resources,
    envFrom: agent.secrets.map((name) => ({ secretRef: { name } })),
    env: [
      ...agent.env,
      { name: 'ROLLYARD_TOKEN', value: token },
      ...LATE_VARIABLES.map((name) =>
        fromField(`ROLLYARD_${name.toUpperCase()}`, `metadata.annotations['${GROUP}/${name}']`),
      ),
    ],
    securityContext: confinedAs(runAsUser),
  };
  const hold = {
    name: 'hold',
    image: holdingImage,
    imagePullPolicy: images.pullPolicy,
    command: ['sh', '-c', 'until [ -s /hold/go ]; do sleep 0.05; done'],
    resources,
    volumeMounts: [{ name: 'hold', mountPath: '/hold' }],
    securityContext: container.securityContext,
  };
  return {
    metadata: {
      ...agentPodName(rollout),
      ownerReferences: ownedBy('Rollout', rollout),
      labels: {
        [LABELS.agentOf]: rollout.metadata.name,
        [EGRESS_LABEL]: egressKey(agent),
        ...NO_MESH.labels,
      },
      annotations: { ...DO_NOT_DISRUPT, ...NO_MESH.annotations },
    },
    spec: {
      containers: [container],
      initContainers: [hold],
      volumes: [
        {
          name: 'hold',
          downwardAPI: {
            items: [{ path: 'go', fieldRef: { fieldPath: `metadata.annotations['${RELEASED}']` } }],
          },
        },
      ],
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 2,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      // The endpoints work without DNS.
      hostAliases: [{ ip: gateway.ip, hostnames: [gateway.host] }],
      securityContext: { seccompProfile: { type: 'RuntimeDefault' } },
      imagePullSecrets: pullSecretsFor(environment.spec, pullSecrets),
      runtimeClassName,
      ...scheduling,
    },
  };
}

export function isHeldBack({ metadata }: Pod): boolean {
  return metadata.annotations?.[RELEASED] === undefined;
}

/** The patch that tells the agent its task and lets it start. */
export function release(pod: Pod, rollout: Rollout): object {
  const { prompt, seed, endpoints } = rollout.status;
  const values = { prompt, seed, ...endpoints };
  const annotations = Object.fromEntries(
    LATE_VARIABLES.map((name) => [`${GROUP}/${name}`, String(values[name] ?? '')]),
  );
  return {
    metadata: { uid: pod.metadata.uid, annotations },
    spec: { activeDeadlineSeconds: activeDeadlineSeconds(pod, rollout) },
  };
}
