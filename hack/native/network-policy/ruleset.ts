// Turns NetworkPolicies into an nftables script.
import { selects } from '../../../operator/api/selector.ts';
import { POD_CIDR } from '../layout.ts';
import type { Endpoint, Network, Peer, Policy, Port } from './model.ts';

/** Set to "true" on a namespace, it plays a cluster that accepts policies and ignores them. */
export const IGNORE_POLICIES = 'local.rollyard.dev/ignore-network-policies';

type AddressField = 'ip saddr' | 'ip daddr';

interface Direction {
  type: 'Ingress' | 'Egress';
  /** The field that holds the address of the pod that a policy selects. */
  own: AddressField;
  peer: AddressField;
  rulesOf(policy: Policy): { peers?: Peer[]; ports?: Port[] }[];
}

const INGRESS: Direction = {
  type: 'Ingress',
  own: 'ip daddr',
  peer: 'ip saddr',
  rulesOf: ({ spec }) => (spec.ingress ?? []).map(({ from, ports }) => ({ peers: from, ports })),
};

const EGRESS: Direction = {
  type: 'Egress',
  own: 'ip saddr',
  peer: 'ip daddr',
  rulesOf: ({ spec }) => (spec.egress ?? []).map(({ to, ports }) => ({ peers: to, ports })),
};

/** nftables expressions, of which any one suffices. An empty list matches no packet. */
type Alternatives = string[];
const ANY: Alternatives = [''];

/**
 * nft applies the script as one transaction. Both hooks come after kube-proxy has replaced a Service's
 * address with an endpoint's. What the node itself sends passes neither, so probes always get through.
 */
export function ruleset(network: Network): string {
  const chain = (direction: Direction): string =>
    allowances(network, direction)
      .map((match) => `${match} return`)
      .join('\n    ');
  return `add table ip network_policy
flush table ip network_policy
table ip network_policy {
  chain pod_egress {
    ${chain(EGRESS)}
    drop
  }
  chain pod_ingress {
    ${chain(INGRESS)}
    drop
  }
  chain to_pods {
    type filter hook forward priority filter
    ct state established,related accept
    ip saddr ${POD_CIDR} jump pod_egress
    ip daddr ${POD_CIDR} jump pod_ingress
  }
  chain to_node {
    type filter hook input priority filter
    ct state established,related accept
    iif != lo jump pod_egress
  }
}
`;
}

/** What may pass in one direction. An address that belongs to no known pod appears nowhere. */
function allowances(network: Network, direction: Direction): Alternatives {
  const open = new Set(network.endpoints);
  const allowed = enforcedPolicies(network, direction).flatMap((policy) => {
    const { namespace } = policy.metadata;
    const selected = select(network, namespace, { podSelector: policy.spec.podSelector });
    for (const endpoint of selected) open.delete(endpoint);
    return direction
      .rulesOf(policy)
      .flatMap(({ peers, ports }) =>
        allOf(
          addressOf(direction.own, selected),
          peers?.length ? peers.flatMap((peer) => matchPeer(network, namespace, peer, direction.peer)) : ANY,
          ports?.length ? ports.flatMap((port) => matchPort(network, port)) : ANY,
        ),
      );
  });
  return [...addressOf(direction.own, [...open]), ...allowed];
}

function enforcedPolicies({ policies, namespaces }: Network, { type }: Direction): Policy[] {
  const exempt = namespaces
    .filter(({ metadata }) => metadata.annotations?.[IGNORE_POLICIES] === 'true')
    .map(({ metadata }) => metadata.name);
  return policies.filter(
    ({ metadata, spec }) => spec.policyTypes.includes(type) && !exempt.includes(metadata.namespace),
  );
}

function select(
  { endpoints, namespaces }: Network,
  home: string,
  { podSelector, namespaceSelector }: Peer,
): Endpoint[] {
  const scope = namespaceSelector
    ? namespaces
        .filter(({ metadata }) => selects(namespaceSelector, metadata.labels))
        .map(({ metadata }) => metadata.name)
    : [home];
  return endpoints.filter(
    ({ namespace, labels }) => scope.includes(namespace) && selects(podSelector, labels),
  );
}

function matchPeer(network: Network, home: string, peer: Peer, field: AddressField): Alternatives {
  if (!peer.ipBlock) return addressOf(field, select(network, home, peer));
  const { cidr, except = [] } = peer.ipBlock;
  const isIPv6 = cidr.includes(':');
  return isIPv6 ? [] : allOf([`${field} ${cidr}`], ...except.map((hole) => [`${field} != ${hole}`]));
}

function matchPort({ endpoints }: Network, { protocol, port, endPort }: Port): Alternatives {
  const transport = protocol.toLowerCase();
  if (port === undefined) return [`meta l4proto ${transport}`];
  if (typeof port === 'number')
    return [`${transport} dport ${endPort && endPort > port ? `${port}-${endPort}` : port}`];
  // A name stands for a different number at each destination.
  const destinations = endpoints.flatMap(({ ip, ports }) =>
    ports
      .filter((offered) => offered.name === port && offered.protocol === protocol)
      .map(({ containerPort }) => `${ip} . ${containerPort}`),
  );
  return oneOf(`ip daddr . ${transport} dport`, destinations);
}

function addressOf(field: AddressField, endpoints: Endpoint[]): Alternatives {
  const addresses = endpoints.map(({ ip }) => ip);
  return oneOf(field, addresses);
}

function oneOf(field: string, values: string[]): Alternatives {
  return values.length > 0 ? [`${field} { ${[...new Set(values)].join(', ')} }`] : [];
}

function allOf(...conditions: Alternatives[]): Alternatives {
  return conditions.reduce((lefts, rights) =>
    lefts.flatMap((left) => rights.map((right) => `${left} ${right}`.trim())),
  );
}
