// What Kubernetes costs with no operator: create an object, have a watcher patch it, and see that.
import { build } from 'esbuild';
import { execa } from 'execa';
import { PODS, type Pod } from '../../operator/kube/resources.ts';
import { kube, site } from '../support/site.ts';
import { times } from '../support/times.ts';
import { ECHOES } from './echoes.ts';
import { timed, watching } from './measure.ts';

export const ECHO_POD = 'bench-echo';

function manifests(image: string) {
  const metadata = { name: ECHO_POD };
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
      roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'Role', name: ECHO_POD },
      subjects: [{ kind: 'ServiceAccount', name: ECHO_POD }],
    },
    {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata,
      spec: {
        serviceAccountName: ECHO_POD,
        terminationGracePeriodSeconds: 0,
        containers: [
          { name: 'echo', image, command: ['sleep', 'infinity'], resources: { requests: { cpu: '100m' } } },
        ],
      },
    },
  ];
  return JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
}

/** A program as one text, for a Node in a pod to read from its input. */
export async function bundled(entry: string) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    write: false,
    platform: 'node',
    format: 'esm',
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom('/');",
    },
  });
  return outputFiles[0]!.text;
}

/** Starts the watcher in a pod, and resolves with the function that removes it all. */
export async function startEcho(image: string) {
  await site.kubectl(['apply', '-f', '-'], manifests(image));
  await site.kubectl(['wait', '--for=condition=Ready', `pod/${ECHO_POD}`]);

  const command = ['-n', site.namespace, 'exec', '-i', ECHO_POD, '--', 'node', '--input-type=module'];
  const echo = execa('kubectl', command, { input: await bundled('test/bench/echo.ts'), reject: false });
  await new Promise((resolve, reject) => {
    echo.stdout.once('data', resolve);
    void echo.then(({ stderr }) => reject(new Error(stderr)));
  });
  return async () => {
    echo.kill();
    await site.kubectl(['delete', '-f', '-'], manifests(image));
  };
}

/** Gives the function that takes one sample of the floor. */
export async function apiFloor() {
  const echo = await watching(ECHOES);
  const object = { apiVersion: ECHOES.apiVersion, kind: 'Echo', metadata: { generateName: 'x-' } };
  return async () =>
    echo(await kube.create(ECHOES, site.namespace, object), ({ status }) => status !== undefined);
}

/** Gives the function that starts a pod of another's shape, in which nothing runs, and waits until it is Ready. */
export async function barePods() {
  const pod = await watching(PODS);
  return async ({ spec }: Pod) => {
    const containers = spec!.containers.map((container) => ({
      ...container,
      command: ['sleep', 'infinity'],
    }));
    const bare = {
      metadata: { generateName: 'bare-', labels: { bare: 'true' } },
      spec: { ...spec, containers, nodeName: undefined, terminationGracePeriodSeconds: 0 },
    };
    return pod(
      await kube.create(PODS, site.namespace, bare),
      ({ status }) => !!status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True'),
    );
  };
}

export const bareGone = () => site.kubectl(['wait', '--for=delete', 'pods', '-l', 'bare', '--timeout=120s']);

/** How long it takes to start and delete this many bare pods. */
export async function bareChurnMs(
  startBare: (model: Pod) => Promise<Pod>,
  model: Pod,
  { rollouts, concurrency }: { rollouts: number; concurrency: number },
) {
  const [ms] = await timed(() =>
    times(rollouts, async () => kube.delete(PODS, await startBare(model)), concurrency),
  );
  await bareGone();
  return ms;
}
