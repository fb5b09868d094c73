// The chart, installed where no pod can run: its hook and its controller are plain processes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { KUBECONFIG, STATE } from '../../hack/lib/paths.ts';
import { run } from '../../hack/lib/run.ts';
import { NODE_IP } from '../../hack/native/layout.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { SECRETS } from '../../operator/kube/resources.ts';
import { readTaskFolders } from '../../operator/tasks/folder.ts';
import { taskManifest } from '../../operator/tasks/manifest.ts';
import { configOf } from './control-plane.ts';

export const [NAMESPACE, TASK, WARM_PODS] = ['evals', 'simple-counter', 10];
const HOME = 'rollyard-system';
const [BUNDLE, KEYS, CONTROLLER_CONFIG] = ['/run/services', '/run/rollyard/keys', '/run/kubeconfig'];
export const SERVICES_LOG = join(STATE, 'services.log');
/** What Node picks by itself under the chart's memory limit of 1 GiB. With more, it would collect less often. */
const HEAP_LIMIT = '--max-old-space-size=512';

const VALUES = {
  namespaces: [NAMESPACE],
  images: { registry: 'localhost' },
  builtInTasks: false,
  environments: { verilog: { warmPool: { min: WARM_PODS, max: WARM_PODS } } },
};

const GATEWAY_IS_UP = {
  apiVersion: 'discovery.k8s.io/v1',
  kind: 'EndpointSlice',
  metadata: { name: 'gateway', labels: { 'kubernetes.io/service-name': 'rollyard-gateway' } },
  addressType: 'IPv4',
  endpoints: [{ addresses: [NODE_IP], conditions: { ready: true } }],
};

/** Resolves with the function that starts a controller. */
export async function install(admin: Kube) {
  cpSync('dist/services', BUNDLE, { recursive: true, filter: (path) => !path.endsWith('node_modules') });
  const helm = ['helm', 'template', 'rollyard', 'charts/rollyard', '-n', HOME, '-f', '-'];
  const chart = documentsIn(await run(helm, { input: JSON.stringify(VALUES) }));

  await admin.apply(
    { apiVersion: 'v1', plural: 'namespaces' },
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: HOME } },
  );
  await once(startService(chart, 'install', KUBECONFIG), 'exit');

  const [folder] = readTaskFolders(`tasks/${TASK}`);
  await apply([
    ...chart.filter(({ metadata }) => !metadata.annotations?.['helm.sh/hook']),
    ...priorityAndFairness(),
    GATEWAY_IS_UP,
    await taskManifest(folder!, NAMESPACE),
  ]);

  const { data } = (await admin.get(SECRETS, { namespace: HOME, name: 'rollyard-keys' }))!;
  mkdirSync(KEYS, { recursive: true });
  for (const [name, value] of Object.entries(data!)) writeFileSync(join(KEYS, name), atob(value));
  writeFileSync(CONTROLLER_CONFIG, (await configOf(admin, HOME, 'rollyard-controller')).exportConfig());
  return () => startService(chart, 'controller', CONTROLLER_CONFIG);
}

/** With the image's flags for Node, and the chart's variables. */
function startService(chart: any[], name: string, kubeconfig: string) {
  const entrypoint = /^ENTRYPOINT (.*)/m.exec(readFileSync('env-images/services/Dockerfile', 'utf8'))![1]!;
  const flags = JSON.parse(entrypoint).slice(1, -1);
  const { env } = chart
    .flatMap(({ spec }) => spec?.template?.spec.containers ?? [])
    .find((container) => container.name === name);
  const log = openSync(SERVICES_LOG, 'a');
  return spawn(process.execPath, [...flags, HEAP_LIMIT, join(BUNDLE, 'main.js'), name], {
    env: { ...Object.fromEntries(env.map(({ name, value }) => [name, value])), KUBECONFIG: kubeconfig },
    stdio: ['ignore', log, log],
  }).on('exit', (code, signal) => {
    if (code !== 0 && signal !== 'SIGKILL')
      throw new Error(`${name} failed:\n${readFileSync(SERVICES_LOG, 'utf8')}`);
  });
}

/** The settings that the sizing guide recommends. */
function priorityAndFairness() {
  return documentsIn(
    /```yaml\n(apiVersion: flowcontrol.*?)```/s.exec(readFileSync('docs/sizing.md', 'utf8'))![1]!,
  );
}

function documentsIn(yaml: string): any[] {
  return parseAllDocuments(yaml).flatMap((document) => document.toJS() ?? []);
}

/** As Helm does, it puts those without a namespace in the release's. */
async function apply(objects: any[]) {
  const items = objects.map((object) => ({ ...object, metadata: { namespace: HOME, ...object.metadata } }));
  await run(['kubectl', 'apply', '--server-side', '--validate=false', '-f', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  });
}
