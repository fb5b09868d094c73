import { describe, expect, test } from '@jest/globals';
import { endpointsOf, type Pod } from '../../../hack/native/network-policy/endpoints.ts';
import type { Network, Peer, Policy, Port } from '../../../hack/native/network-policy/model.ts';
import { IGNORE_POLICIES, ruleset } from '../../../hack/native/network-policy/ruleset.ts';

const [WEB, DB, PROBE] = ['10.244.0.2', '10.244.0.3', '10.244.0.4'];
const http = (containerPort: number) => [{ name: 'http', protocol: 'TCP', containerPort }];

const network: Network = {
  endpoints: [
    { ip: WEB, namespace: 'shop', labels: { app: 'web' }, ports: http(80) },
    { ip: DB, namespace: 'shop', labels: { app: 'db' }, ports: [] },
    { ip: PROBE, namespace: 'ops', labels: { app: 'web' }, ports: http(8080) },
  ],
  namespaces: [{ metadata: { name: 'shop' } }, { metadata: { name: 'ops', labels: { team: 'ops' } } }],
  policies: [],
};

const web = { matchLabels: { app: 'web' } };
const ops = { matchLabels: { team: 'ops' } };

function onDb(spec: Policy['spec']): Policy {
  return { metadata: { namespace: 'shop' }, spec: { podSelector: { matchLabels: { app: 'db' } }, ...spec } };
}

/** What one chain lets through before its final drop. */
function allowed(chain: 'ingress' | 'egress', change: Partial<Network>): string[] {
  const body = new RegExp(`chain pod_${chain} {\\n(.*?)drop\\n  }`, 's').exec(
    ruleset({ ...network, ...change }),
  );
  return body![1]!
    .split(' return')
    .map((match) => match.trim())
    .filter(Boolean);
}

describe('isolation', () => {
  const denyIngress = onDb({ policyTypes: ['Ingress'] });

  test('without policies, exactly the known pods are open', () => {
    expect(allowed('ingress', {})).toEqual([`ip daddr { ${WEB}, ${DB}, ${PROBE} }`]);
    expect(allowed('egress', {})).toEqual([`ip saddr { ${WEB}, ${DB}, ${PROBE} }`]);
    expect(allowed('egress', { endpoints: [] })).toEqual([]);
  });

  test('a policy closes the pods it selects, in the directions it names', () => {
    expect(allowed('ingress', { policies: [denyIngress] })).toEqual([`ip daddr { ${WEB}, ${PROBE} }`]);
    expect(allowed('egress', { policies: [denyIngress] })).toEqual(allowed('egress', {}));
  });

  test('an empty selector closes its own namespace only', () => {
    const policies = [onDb({ podSelector: {}, policyTypes: ['Egress'] })];
    expect(allowed('egress', { policies })).toEqual([`ip saddr { ${PROBE} }`]);
  });

  test('policies add up', () => {
    const policies = [denyIngress, onDb({ policyTypes: ['Ingress'], ingress: [{}] })];
    expect(allowed('ingress', { policies })).toContain(`ip daddr { ${DB} }`);
  });

  test('an annotated namespace ignores its policies', () => {
    const namespaces = [{ metadata: { name: 'shop', annotations: { [IGNORE_POLICIES]: 'true' } } }];
    expect(allowed('ingress', { policies: [denyIngress], namespaces })).toEqual(allowed('ingress', {}));
  });
});

describe('peers', () => {
  test.each<[string, Peer[], string[]]>([
    ['an empty list is everyone', [], ['']],
    ["a pod selector stays in the policy's namespace", [{ podSelector: web }], [`ip saddr { ${WEB} }`]],
    ['a namespace selector takes all its pods', [{ namespaceSelector: ops }], [`ip saddr { ${PROBE} }`]],
    [
      'both selectors must hold',
      [{ namespaceSelector: {}, podSelector: web }],
      [`ip saddr { ${WEB}, ${PROBE} }`],
    ],
    [
      'any one peer suffices',
      [{ podSelector: web }, { namespaceSelector: ops }],
      [`ip saddr { ${WEB} }`, `ip saddr { ${PROBE} }`],
    ],
    ['a selector that finds nobody admits nobody', [{ podSelector: { matchLabels: { app: 'gone' } } }], []],
    [
      'a block has holes',
      [{ ipBlock: { cidr: '10.0.0.0/8', except: ['10.1.0.0/16', '10.2.0.0/16'] } }],
      ['ip saddr 10.0.0.0/8 ip saddr != 10.1.0.0/16 ip saddr != 10.2.0.0/16'],
    ],
    ['an IPv6 block admits no IPv4', [{ ipBlock: { cidr: '::/0' } }], []],
  ])('%s', (_name, from, want) => {
    const policies = [onDb({ policyTypes: ['Ingress'], ingress: [{ from }] })];
    expect(allowed('ingress', { policies }).slice(1)).toEqual(
      want.map((peer) => `ip daddr { ${DB} } ${peer}`.trim()),
    );
  });
});

describe('ports', () => {
  test.each<[string, Port, string[]]>([
    ['a number', { protocol: 'UDP', port: 53 }, ['udp dport 53']],
    ['a range', { protocol: 'TCP', port: 80, endPort: 90 }, ['tcp dport 80-90']],
    ['a range of one', { protocol: 'TCP', port: 80, endPort: 80 }, ['tcp dport 80']],
    ['a whole protocol', { protocol: 'SCTP' }, ['meta l4proto sctp']],
    [
      'a name, as each destination numbers it',
      { protocol: 'TCP', port: 'http' },
      [`ip daddr . tcp dport { ${WEB} . 80, ${PROBE} . 8080 }`],
    ],
    ['a name under another protocol', { protocol: 'UDP', port: 'http' }, []],
  ])('%s', (_name, port, want) => {
    const policies = [
      onDb({ policyTypes: ['Egress'], egress: [{ to: [{ podSelector: web }], ports: [port] }] }),
    ];
    expect(allowed('egress', { policies }).slice(1)).toEqual(
      want.map((match) => `ip saddr { ${DB} } ip daddr { ${WEB} } ${match}`),
    );
  });
});

describe('endpoints', () => {
  const pod: Pod = {
    metadata: { uid: 'u', namespace: 'shop' },
    spec: { containers: [] },
    status: { phase: 'Running', podIP: WEB },
  };

  test.each<[string, Partial<Pod>, [string, string][], string[]]>([
    ['a running pod has the address in its status', {}, [], [WEB]],
    ['a pod without an address is left out', { status: {} }, [], []],
    ['the CNI plugin knows before the status does', { status: {} }, [['u', DB]], [DB]],
    ['a finished pod gives up its address', { status: { phase: 'Failed', podIP: WEB } }, [['u', WEB]], []],
    [
      "a pod on the node's network is not subject to policy",
      { spec: { hostNetwork: true, containers: [] } },
      [],
      [],
    ],
  ])('%s', (_name, change, assigned, want) => {
    expect(endpointsOf([{ ...pod, ...change }], new Map(assigned)).map(({ ip }) => ip)).toEqual(want);
  });
});
