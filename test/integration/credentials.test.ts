// Credentials that expire under a long-lived client, and rights that go.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { Kube } from '../../operator/kube/client.ts';
import { NAMESPACES, PODS } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { site } from '../support/site.ts';

/** A client whose exec plugin prints whichever account's token it was last given, already expired. */
function withPlugin() {
  const file = `${folderWith()}/credential`;
  const [cluster] = parse(readFileSync(process.env.KUBECONFIG!, 'utf8')).clusters;
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'cat', args: [file] };
  const config = new KubeConfig();
  config.loadFromString(
    JSON.stringify({
      clusters: [cluster],
      users: [{ name: 'u', user: { exec } }],
      contexts: [{ name: 'c', context: { cluster: cluster.name, user: 'u' } }],
      'current-context': 'c',
    }),
  );
  async function become(account: string, namespace = site.namespace) {
    const status = {
      token: await site.kubectl(['create', 'token', account, '-n', namespace]),
      expirationTimestamp: new Date(0).toISOString(),
    };
    writeFileSync(file, JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', status }));
  }
  return { kube: new Kube(config), become };
}

test('an exec plugin is asked again after it fails, and when its token has expired', async () => {
  const { kube, become } = withPlugin();
  const whoAmI = async () =>
    (
      await kube.request<any>(
        { method: 'POST', path: '/apis/authentication.k8s.io/v1/selfsubjectreviews' },
        {},
      )
    ).status.userInfo.username;
  await expect(whoAmI()).rejects.toThrow('No such file');
  await become('rollyard-client');
  expect(await whoAmI()).toMatch(/client$/);
  await become('rollyard-observer');
  expect(await whoAmI()).toMatch(/observer$/);
});

test("a service can tell a missing right from a namespace's deletion, and only the first stops its start", async () => {
  const { kube, become } = withPlugin();
  await become(`${site.release}-runner`, site.system);
  const stop = new AbortController();
  const start = (resource, namespace: string) =>
    new Cache(kube, resource, [{ namespace }]).start({ signal: stop.signal, onError() {} });
  expect(await kube.get(NAMESPACES, { name: site.namespace })).toBeDefined();
  await expect(start(PODS, site.namespace)).rejects.toThrow(
    /A right is missing.*cannot list resource "pods"/,
  );

  // The chart grants this for each of its namespaces, and it outlasts them.
  const account = `--serviceaccount=${site.system}:${site.release}-runner`;
  const name = `deleted-${Date.now().toString(36)}`;
  await site.kubectl([
    'create',
    'clusterrole',
    name,
    '--verb=get',
    '--resource=namespaces',
    `--resource-name=${name}`,
  ]);
  await site.kubectl(['create', 'clusterrolebinding', name, `--clusterrole=${name}`, account]);
  await eventually(() => start(ROLLOUTS, name)).finally(() => {
    stop.abort();
    return site.kubectl(['delete', 'clusterrole,clusterrolebinding', name]);
  });
});
