// Counts writes to the API server. It counts those of Rollyard's accounts itself, once a FlowSchema singles them out.
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { site } from '../support/site.ts';

const NAME = 'bench-writes';
const REQUESTS = 'http.client.request.start';

/** Leases and token reviews are left out: they go by the clock, however many rollouts there are. */
const FLOW_SCHEMA = JSON.stringify({
  apiVersion: 'flowcontrol.apiserver.k8s.io/v1',
  kind: 'FlowSchema',
  metadata: { name: NAME },
  spec: {
    matchingPrecedence: 2,
    priorityLevelConfiguration: { name: 'workload-low' },
    rules: [
      {
        subjects: [site.system, site.namespace].map((namespace) => ({
          kind: 'Group',
          group: { name: `system:serviceaccounts:${namespace}` },
        })),
        resourceRules: [
          {
            verbs: ['create', 'update', 'patch', 'delete', 'deletecollection'],
            apiGroups: ['', 'rollyard.dev', 'events.k8s.io', 'networking.k8s.io'],
            resources: ['*'],
            namespaces: [site.namespace],
          },
        ],
      },
    ],
  },
});

async function writesByRollyard() {
  const metrics = await site.kubectl(['get', '--raw', '/metrics']);
  const line = new RegExp(`^apiserver_flowcontrol_dispatched_requests_total.*"${NAME}".* (\\d+)$`, 'm');
  return Number(line.exec(metrics)?.[1] ?? 0);
}

/** The writes that Rollyard and this client make during some work. */
export async function countWrites(work: () => Promise<void>) {
  await site.kubectl(['apply', '-f', '-'], FLOW_SCHEMA);
  await site.kubectl(['wait', '--for=condition=Dangling=False', `flowschema/${NAME}`]);
  let byClient = 0;
  const count = ({ request }: any) => void (byClient += Number(request.method !== 'GET'));
  subscribe(REQUESTS, count);
  try {
    const before = await writesByRollyard();
    await work();
    const byRollyard = (await writesByRollyard()) - before;
    if (byRollyard === 0 || byClient === 0) throw new Error('No write was seen.');
    return byRollyard + byClient;
  } finally {
    unsubscribe(REQUESTS, count);
    await site.kubectl(['delete', 'flowschema', NAME]);
  }
}
