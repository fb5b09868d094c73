// What the other tests take for granted about the local cluster.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { requireProvider } from '../../hack/cluster/choose.ts';
import { IMAGE_VALUES } from '../../hack/lib/paths.ts';
import { run } from '../../hack/lib/run.ts';
import { waitUntil } from '../../hack/lib/wait.ts';
import { IGNORE_POLICIES } from '../../hack/native/network-policy/ruleset.ts';
import { native } from '../../hack/native/provider.ts';
import { folderOf } from '../../hack/native/volumes/plan.ts';

const provider = await requireProvider();
const image: string = parse(await readFile(IMAGE_VALUES, 'utf8')).images.grader;
const namespace = `cluster-test-${randomBytes(3).toString('hex')}`;

const SERVE = `for (const port of [8000, 8001, 8002, 8003]) net.createServer((s) => s.on('error', () => {}).end()).listen(port)`;
const IDLE = 'setInterval(() => {}, 1e6)';

/** Only silence shows a drop. A test that expects an answer waits far longer, so load cannot fail it. */
function dial(host: string, port: number, expecting: 'answer' | 'silence' = 'answer'): string {
  return `const end = (outcome) => { console.log(outcome); process.exit(); };
    net.connect(${port}, '${host}', () => end('connected')).on('error', (error) => end(error.code));
    setTimeout(end, ${expecting === 'answer' ? 60_000 : 1_000}, 'dropped');`;
}

const kubectl = (...words: string[]) => run(['kubectl', '-n', namespace, ...words]);
const field = (object: string, path: string) => kubectl('get', object, `--output=jsonpath={${path}}`);
const until = (object: string, condition: string) =>
  kubectl('wait', object, `--for=${condition}`, '--timeout=170s');
const evaluate = (pod: string, script: string) => kubectl('exec', pod, '--', 'node', '-e', script);
const inNode = async (...command: string[]) => run(await provider.inNode(command));

function apply(apiVersion: string, kind: string, name: string, spec: object, labels = {}) {
  const input = JSON.stringify({ apiVersion, kind, metadata: { name, labels }, spec });
  return run(['kubectl', '-n', namespace, 'apply', '--filename=-'], { input });
}

function createPod(name: string, script: string, { role = name, volume = {} } = {}) {
  const container = {
    name: 'main',
    image,
    command: ['node', '-e', script],
    ports: [{ name: 'named', containerPort: 8000 }],
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  };
  const spec = {
    restartPolicy: 'Never',
    terminationGracePeriodSeconds: 0,
    securityContext: { runAsUser: 1234, fsGroup: 1234 },
    containers: [container],
    volumes: [{ name: 'data', ...volume }],
  };
  return apply('v1', 'Pod', name, spec, { role });
}

async function runPod(...[name, ...rest]: Parameters<typeof createPod>): Promise<string> {
  await createPod(name, ...rest);
  await until(`pod/${name}`, 'jsonpath={.status.phase}=Succeeded');
  return kubectl('logs', name);
}

let serverIp: string;
let serviceIp: string;
let nodeIp: string;

beforeAll(async () => {
  await kubectl('create', 'namespace', namespace);
  await until('serviceaccount/default', 'create');
  await createPod('server', SERVE);
  await createPod('client', IDLE);
  await apply('v1', 'Service', 'server', {
    selector: { role: 'server' },
    ports: [{ port: 80, targetPort: 'named' }],
  });
  for (const pod of ['pod/server', 'pod/client']) await until(pod, 'condition=Ready');
  serverIp = await field('pod/server', '.status.podIP');
  nodeIp = await field('pod/server', '.status.hostIP');
  serviceIp = await field('service/server', '.spec.clusterIP');
  await waitUntil(
    'the Service answers',
    async () => (await evaluate('client', dial(serviceIp, 80, 'silence'))) === 'connected',
  );
});

afterAll(() => kubectl('delete', 'namespace', namespace, '--wait=false'));

test('a pod finds a Service by name', async () => {
  expect(await evaluate('client', dial('server', 80))).toBe('connected');
});

test('the API server reaches a pod', async () => {
  const dns = '/api/v1/namespaces/kube-system/pods';
  const { items } = JSON.parse(await kubectl('get', `--raw=${dns}?labelSelector=k8s-app=kube-dns`));
  expect(await kubectl('get', `--raw=${dns}/${items[0].metadata.name}:8181/proxy/ready`)).toBe('OK');
});

test("a volume keeps one pod's files for the next, and goes away with its claim", async () => {
  await apply('v1', 'PersistentVolumeClaim', 'data', {
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Mi' } },
  });
  const volume = { persistentVolumeClaim: { claimName: 'data' } };
  await runPod('writer', `fs.writeFileSync('/data/file', 'kept')`, { volume });
  expect(await runPod('reader', `console.log(fs.readFileSync('/data/file', 'utf8'))`, { volume })).toBe(
    'kept',
  );

  const volumeName = await field('pvc/data', '.spec.volumeName');
  await kubectl('delete', 'pod/writer', 'pod/reader', 'pvc/data');
  await until(`pv/${volumeName}`, 'delete');
  expect(existsSync(folderOf(volumeName))).toBe(false);
});

test('a pod that overfills its emptyDir is evicted', async () => {
  await createPod('hoarder', `fs.writeFileSync('/data/file', Buffer.alloc(4 << 20)); ${IDLE}`, {
    volume: { emptyDir: { sizeLimit: '1Mi' } },
  });
  await until('pod/hoarder', 'jsonpath={.status.phase}=Failed');
  expect(await field('pod/hoarder', '.status.reason')).toBe('Evicted');
});

test('a pod may have 1024 processes', async () => {
  const uid = (await field('pod/client', '.metadata.uid')).replaceAll('-', '?');
  const limit = await inNode(
    'sh',
    '-c',
    `cat $(find /sys/fs/cgroup -path '*pod${uid}*/pids.max' 2>/dev/null)`,
  );
  expect(limit.split('\n')).toContain('1024');
});

test('one container can be killed from outside', async () => {
  await createPod('victim', IDLE);
  await until('pod/victim', 'condition=Ready');
  const id = (await field('pod/victim', '.status.containerStatuses[0].containerID')).replace(
    'containerd://',
    '',
  );
  await run(['node', 'hack/node-exec.ts', 'ctr', '-n', 'k8s.io', 'tasks', 'kill', '-s', 'KILL', id]);
  await until('pod/victim', 'jsonpath={.status.phase}=Failed');
  expect(await field('pod/victim', '.status.containerStatuses[0].state.terminated.exitCode')).toBe('137');
});

test('the kubelet turns away a caller without credentials', async () => {
  const script = `https.get('https://${nodeIp}:10250/pods', { rejectUnauthorized: false }, (r) => console.log(r.resume().statusCode))`;
  expect(await evaluate('client', script)).toBe('401');
});

// kind makes its own arrangements for all of this.
(provider === native ? describe : describe.skip)('the native cluster', () => {
  const setPolicy = (name: string, role: string, spec: object) =>
    apply('networking.k8s.io/v1', 'NetworkPolicy', name, { podSelector: { matchLabels: { role } }, ...spec });
  const untilClientGets = (outcome: string, host: string, port: number) =>
    waitUntil(
      `the client is ${outcome}`,
      async () => (await evaluate('client', dial(host, port, 'silence'))) === outcome,
    );

  afterEach(async () => {
    await kubectl('delete', 'networkpolicies', '--all');
    await untilClientGets('connected', serverIp, 8003);
  });

  test('has no route that leads out of the cluster', async () => {
    const routes: { dst: string }[] = JSON.parse(await inNode('ip', '-json', 'route'));
    expect(new Set(routes.map(({ dst }) => dst.replace(/^10\.244\..*/, 'a pod')))).toEqual(
      new Set(['10.96.0.0/16', 'a pod']),
    );
  });

  test("listens on the host's loopback only", async () => {
    const { port } = new URL(
      await kubectl('config', 'view', '--output=jsonpath={.clusters[0].cluster.server}'),
    );
    const listeners = await run([
      'ss',
      '--no-header',
      '--listening',
      '--tcp',
      '--numeric',
      `sport = ${port}`,
    ]);
    expect(listeners.split('\n').map((line) => line.split(/\s+/)[3])).toEqual([`127.0.0.1:${port}`]);
  });

  test('keeps etcd from pods', async () => {
    expect(await evaluate('client', dial(nodeIp, 2379))).toBe('ECONNREFUSED');
  });

  test('enforces ingress by peer and port, through a Service too, and lets the node in', async () => {
    const from = [
      { podSelector: { matchExpressions: [{ key: 'role', operator: 'In', values: ['client'] }] } },
    ];
    await setPolicy('in', 'server', {
      ingress: [{ from, ports: [{ port: 'named' }, { port: 8001, endPort: 8002 }] }],
    });
    await untilClientGets('dropped', serverIp, 8003);

    expect(await evaluate('client', dial(serviceIp, 80))).toBe('connected');
    expect(await evaluate('client', dial(serverIp, 8002))).toBe('connected');
    expect(await runPod('stranger', dial(serviceIp, 80, 'silence'))).toBe('dropped');
    expect(await inNode('node', '-e', dial(serverIp, 8003))).toBe('connected');
  });

  test('enforces egress by address, to the API server too', async () => {
    const to = [{ ipBlock: { cidr: '10.0.0.0/8', except: [`${serverIp}/32`] } }];
    await setPolicy('out', 'client', {
      policyTypes: ['Egress'],
      egress: [{ to, ports: [{ port: 6443 }, { port: 8003 }] }],
    });
    await untilClientGets('dropped', serverIp, 8003);

    expect(await evaluate('client', dial('10.96.0.1', 443))).toBe('connected');
    expect(await evaluate('client', dial(nodeIp, 10250, 'silence'))).toBe('dropped');
  });

  test("drops a new pod's first packet, unless its namespace plays a cluster that ignores policies", async () => {
    await setPolicy('closed', 'client', { policyTypes: ['Egress'] });
    await untilClientGets('dropped', serverIp, 8003);
    expect(await runPod('newcomer', dial(serverIp, 8003, 'silence'), { role: 'client' })).toBe('dropped');

    await kubectl('annotate', 'namespace', namespace, `${IGNORE_POLICIES}=true`);
    expect(await runPod('exempt', dial(serverIp, 8003), { role: 'client' })).toBe('connected');
    await kubectl('annotate', 'namespace', namespace, `${IGNORE_POLICIES}-`);
  });
});
