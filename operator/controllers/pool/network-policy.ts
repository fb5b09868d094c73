import type { Egress, Environment } from '../../api/environment.ts';
import { GATEWAY_PORTS } from '../../api/gateway.ts';
import type { ObjectName } from '../../api/meta.ts';
import type { Settings } from '../../api/settings.ts';
import { SIDECAR_PORT } from '../../api/sidecar.ts';
import type { Manifest } from '../../kube/client.ts';
import type { EndpointSlice } from '../../kube/resources.ts';
import { LABELS } from '../pod/facts.ts';

export function policyName({ namespace, name }: ObjectName): ObjectName {
  return { namespace, name: `rollyard-${name}` };
}

export const DNS_RULE = {
  to: [{ namespaceSelector: {} }],
  ports: ['UDP', 'TCP'].map((protocol) => ({ protocol, port: 53 })),
};

export function egressRule({ cidr, ports }: Egress): object {
  return { to: [{ ipBlock: { cidr } }], ports: ports?.map((port) => ({ port })) };
}

/** It has no owner, so that it outlives a deleted Environment for as long as any pod does. */
export function networkPolicy(
  environment: Environment,
  settings: Settings,
  apiServers: EndpointSlice[],
): Manifest {
  const labels = { [LABELS.environment]: environment.metadata.name };
  const service = (component: string): object => ({
    namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': settings.namespace } },
    podSelector: { matchLabels: { ...settings.labels, 'app.kubernetes.io/component': component } },
  });

  const toApiServers = apiServers.map(({ addressType, endpoints, ports }) => ({
    to: (endpoints ?? [])
      .flatMap(({ addresses }) => addresses)
      .map((address) => ({ ipBlock: { cidr: `${address}/${addressType === 'IPv6' ? 128 : 32}` } })),
    ports: ports?.map(({ port }) => ({ port })),
  }));

  return {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { ...policyName(environment.metadata), labels },
    spec: {
      podSelector: { matchLabels: labels },
      policyTypes: ['Ingress', 'Egress'],
      ingress: [{ from: [service('controller'), service('gateway')], ports: [{ port: SIDECAR_PORT }] }],
      egress: [
        { to: [service('gateway')], ports: [{ port: GATEWAY_PORTS.http }] },
        // A rule with nobody in `to` would allow everybody.
        ...toApiServers.filter(({ to }) => to.length > 0),
        ...(environment.spec.network.dns ? [DNS_RULE] : []),
        ...environment.spec.network.egress.map(egressRule),
      ],
    },
  };
}
