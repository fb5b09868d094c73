// Runs in the node: keeps nftables in step with the cluster's NetworkPolicies.
import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { KubeObject, Resource } from '../../../operator/api/meta.ts';
import { Cache } from '../../../operator/kube/cache.ts';
import { Kube } from '../../../operator/kube/client.ts';
import { waitUntil } from '../../lib/wait.ts';
import { endpointsOf, type Pod } from './endpoints.ts';
import type { Namespace, Policy } from './model.ts';
import { ruleset } from './ruleset.ts';

const CNI_SOCKET = '/run/network-policy.sock';
const SCRIPT = '/run/network-policy.nft';
/** Changes come in bursts, and one run of nft can serve a whole burst. */
const BATCH_MS = 20;

interface CniResult {
  ips: [{ address: string }];
}

const kube = Kube.load();
const pods = follow<Pod>({ apiVersion: 'v1', plural: 'pods' });
const namespaces = follow<Namespace>({ apiVersion: 'v1', plural: 'namespaces' });
const policies = follow<Policy>({ apiVersion: 'networking.k8s.io/v1', plural: 'networkpolicies' });
/** Addresses that the CNI plugin reported, by pod UID. */
const assigned = new Map<string, string>();

let applied = '';
let batch: NodeJS.Timeout | undefined;

function follow<T>(resource: Resource<T & KubeObject>): Cache<T & KubeObject> {
  return new Cache(kube, resource, [{}]);
}

/** Synchronous, so that an older ruleset never lands after a newer one. */
function enforce(): void {
  batch = undefined;
  const script = ruleset({
    endpoints: endpointsOf([...pods.values()], assigned),
    namespaces: [...namespaces.values()],
    policies: [...policies.values()],
  });
  if (script === applied) return;
  writeFileSync(SCRIPT, script);
  execFileSync('nft', ['--file', SCRIPT]);
  applied = script;
}

/** Answers cni-plugin.sh once the new pod's rules are in force. */
async function admit(request: IncomingMessage): Promise<CniResult> {
  const { prevResult } = (await json(request)) as { prevResult: CniResult };
  const uid = /K8S_POD_UID=([^;]+)/.exec(String(request.headers['cni-args']))?.[1] ?? '';
  await waitUntil(`pod ${uid} is known`, () => pods.values().some(({ metadata }) => metadata.uid === uid));
  assigned.set(uid, prevResult.ips[0].address.replace(/\/\d+$/, ''));
  enforce();
  return prevResult;
}

const caches = [pods, namespaces, policies];
await Promise.all(caches.map((cache) => cache.start({ onError: console.error })));
for (const cache of caches) cache.onChange(() => (batch ??= setTimeout(enforce, BATCH_MS)));
pods.onChange(({ metadata }, change) => change === 'gone' && assigned.delete(metadata.uid));
enforce();

rmSync(CNI_SOCKET, { force: true });
createServer((request, response) => {
  admit(request).then(
    (result) => response.end(JSON.stringify(result)),
    (error: unknown) => response.writeHead(500).end(JSON.stringify({ msg: String(error) })),
  );
}).listen(CNI_SOCKET);
