// The parts of pods, namespaces and policies that enforcement depends on.

export type Labels = Record<string, string>;

export interface Selector {
  matchLabels?: Labels;
  matchExpressions?: {
    key: string;
    operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
    values?: string[];
  }[];
}

export interface Peer {
  podSelector?: Selector;
  namespaceSelector?: Selector;
  ipBlock?: { cidr: string; except?: string[] };
}

/** The API server fills in `protocol`. */
export interface Port {
  protocol: string;
  port?: number | string;
  endPort?: number;
}

export interface Policy {
  metadata: { namespace: string };
  spec: {
    podSelector?: Selector;
    policyTypes: ('Ingress' | 'Egress')[];
    ingress?: { from?: Peer[]; ports?: Port[] }[];
    egress?: { to?: Peer[]; ports?: Port[] }[];
  };
}

export interface Namespace {
  metadata: { name: string; labels?: Labels; annotations?: Labels };
}

export interface ContainerPort {
  name?: string;
  protocol: string;
  containerPort: number;
}

/** A pod that has an address on the pod network. */
export interface Endpoint {
  ip: string;
  namespace: string;
  labels: Labels;
  ports: ContainerPort[];
}

export interface Network {
  endpoints: Endpoint[];
  namespaces: Namespace[];
  policies: Policy[];
}
