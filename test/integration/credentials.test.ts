// Credentials that expire under a long-lived client, and rights that go.
import { readFileSync, writeFileSync } from 'node:fs';
import { afterEach, expect, jest, test } from '@jest/globals';
import { KubeConfig } from '@kubernetes/client-node';
import { parse } from 'yaml';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { Kube } from '../../operator/kube/client.ts';
import { folderWith } from '../support/folders.ts';
import { site } from '../support/site.ts';

afterEach(() => void jest.restoreAllMocks());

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
  async function become(account: string) {
    const status = {
      token: await site.kubectl(['create', 'token', account]),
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
  jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 31_000);
  expect(await whoAmI()).toMatch(/observer$/);
});

test('a namespace that has been deleted, with its Roles, does not keep a service from starting', async () => {
  const { kube, become } = withPlugin();
  await become('rollyard-observer');
  const [stop, errors] = [new AbortController(), [] as unknown[]];
  const cache = new Cache(kube, ROLLOUTS, [{ namespace: 'deleted' }, { namespace: site.namespace }]);
  await cache.start({ signal: stop.signal, onError: (error) => errors.push(error) });
  stop.abort();
  expect(errors[0]).toMatchObject({ status: 403 });
});
