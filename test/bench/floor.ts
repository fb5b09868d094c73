// What Kubernetes costs with no operator: create an object, have a watcher patch it, and see that.
import { build } from 'esbuild';
import { execa } from 'execa';
import type { Site } from '../support/site.ts';

const NAME = 'bench-echo';

function manifests(image: string) {
  const metadata = { name: NAME };
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const rbac = { apiVersion: 'rbac.authorization.k8s.io/v1', metadata };
  const items = [
    {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'echoes.bench.rollyard.dev' },
      spec: {
        group: 'bench.rollyard.dev',
        scope: 'Namespaced',
        names: { kind: 'Echo', plural: 'echoes' },
        versions: [{ name: 'v1', served: true, storage: true, subresources: { status: {} }, schema }],
      },
    },
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { ...rbac, kind: 'Role', rules: [{ apiGroups: ['bench.rollyard.dev'], resources: ['*'], verbs: ['*'] }] },
    {
      ...rbac,
      kind: 'RoleBinding',
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: NAME },
      subjects: [{ kind: 'ServiceAccount', name: NAME }],
    },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: {
        serviceAccountName: NAME,
        terminationGracePeriodSeconds: 0,
        containers: [
          { name: 'echo', image, command: ['sleep', 'infinity'], resources: { requests: { cpu: '100m' } } },
        ],
      },
    },
  ];
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}

/** Starts the watcher in a pod, and resolves with the function that removes it all. */
export async function startEcho(site: Site, image: string) {
  const { outputFiles } = await build({
    entryPoints: ['test/bench/echo.ts'],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom('/');",
    },
  });
  await site.kubectl(['apply', '-f', '-'], manifests(image));
  await site.kubectl(['wait', '--for=condition=Ready', `pod/${NAME}`]);

  const command = ['-n', site.namespace, 'exec', '-i', NAME, '--', 'node', '--input-type=module'];
  const echo = execa('kubectl', command, { input: outputFiles[0]!.text, reject: false });
  await new Promise((resolve, reject) => {
    echo.stdout.once('data', resolve);
    void echo.then(({ stderr }) => reject(new Error(stderr)));
  });
  return async () => {
    echo.kill();
    await site.kubectl(['delete', '-f', '-'], manifests(image));
  };
}
