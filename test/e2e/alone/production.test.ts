// One highly available release, from its install to its removal. It kills the API server, so nothing runs beside it.
import { readFileSync } from 'node:fs';
import { get } from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { digestOf } from '../../../operator/api/digest.ts';
import { GATEWAY_AUDIENCE, TOKEN_HEADER } from '../../../operator/api/gateway.ts';
import { send, sendJson } from '../../../operator/api/http.ts';
import { pathOf } from '../../../operator/api/meta.ts';
import { fetchRows } from '../../../operator/client/evals.ts';
import { openBucket } from '../../../operator/gateway/store/s3.ts';
import { Store } from '../../../operator/gateway/store/store.ts';
import { PODS, SECRETS, type Pod } from '../../../operator/kube/resources.ts';
import { chaos } from '../../chaos/chaos.ts';
import { certify } from '../../support/certificates.ts';
import { eventually } from '../../support/eventually.ts';
import { folderWith } from '../../support/folders.ts';
import { BUCKET, Production, S3_CREDENTIALS } from '../../support/production.ts';
import { startProvider } from '../../support/provider-pod.ts';
import { API_KEY } from '../../support/provider.ts';
import { RIGHT_DFF, shell } from '../../support/rollouts.ts';
import { asleep, scripted, sleep, traceOf, writeDff } from '../../support/scripted.ts';
import { kube } from '../../support/site.ts';
import { holdPort } from '../../support/ssh.ts';

const release = new Production('ha');
const tls = folderWith();
let values;

beforeAll(async () => {
  await release.prepare();
  const [{ openai }] = await Promise.all([startProvider(release), certify(tls, 'gateway.test')]);
  await release.kubectl(['create', 'secret', 'tls', 'tls', `--cert=${tls}/tls.crt`, `--key=${tls}/tls.key`]);
  await release.kubectl([
    'create',
    'secret',
    'generic',
    'agent-openai',
    `--from-literal=apiKey=${API_KEY}`,
    `--from-literal=baseUrl=${openai}`,
  ]);
  values = {
    gateway: { tlsSecretName: 'tls' },
    judge: { model: 'openai/agree', providers: { openai: { secretName: 'agent-openai', baseUrl: openai } } },
  };
  await Promise.all([release.install(values), release.makeBucket()]);
}, 400_000);
afterAll(() => release.remove());

const forward = (target: string, port: number) =>
  holdPort('kubectl', ['-n', release.namespace, 'port-forward', target, `:${port}`]);

test('a bucket keeps what is whole, and a missing bucket is not a missing file', async () => {
  Object.assign(process.env, S3_CREDENTIALS);
  const { port, stop } = await forward('pod/s3', 8333);
  const storeIn = (bucket: string) =>
    new Store(
      openBucket({
        bucket,
        prefix: 'other/',
        endpoint: `http://127.0.0.1:${port}`,
        region: 'us-east-1',
        secretName: '',
      }),
    );
  const [store, owner] = [storeIn(BUCKET), { namespace: 'lab', kind: 'tasks', id: 'a' } as const];
  const keys = async () => (await Array.fromAsync(store.shelf.list('v1/lab'))).map(({ key }) => key);
  try {
    // The larger goes in parts.
    for (const content of ['', 'x'.repeat(11e6)]) {
      await expect(
        store.put(owner, digestOf('other'), Readable.from([Buffer.from(content)])),
      ).rejects.toMatchObject({ status: 400 });
      await store.put(owner, digestOf(content), Readable.from([Buffer.from(content)]));
      expect(digestOf(await text((await store.get(owner, digestOf(content))).content))).toBe(
        digestOf(content),
      );
    }
    expect(await keys()).toHaveLength(2);
    for (const key of await keys()) await store.shelf.remove(key);
    await expect(store.get(owner, digestOf(''))).rejects.toMatchObject({ status: 404 });
    await expect(storeIn('absent').get(owner, digestOf(''))).rejects.toMatchObject({ status: 503 });
  } finally {
    stop();
  }
});

test('doctor finds all well, and the gateway speaks TLS', async () => {
  const { stdout, exitCode } = await release.cli(['doctor']);
  expect([stdout.split('\n').filter((line) => !line.startsWith('ok')), exitCode]).toEqual([[], 0]);
  expect(stdout).toContain('openai/agree answers.');

  const { port, stop } = await forward(`service/${release.release}-gateway`, 8443);
  const options = {
    host: '127.0.0.1',
    port,
    path: '/healthz',
    servername: 'gateway.test',
    ca: readFileSync(`${tls}/tls.crt`),
  };
  expect(
    await new Promise<any>((resolve, reject) => get(options, resolve).on('error', reject))
      .then(text)
      .finally(stop),
  ).toBe('{"ok":true}');
});

test("an upgrade of every service, the images, a CRD and the signing key, in mid-command, costs a model's Eval nothing", async () => {
  const solve = `until [ -e go ]; do sleep 0.2; done; echo '${RIGHT_DFF}' > sources/dff.sv`;
  const agent = {
    model: {
      name: 'openai/go',
      extra: { script: [[['shell', { command: `touch waiting; ${solve}`, timeoutSeconds: 600 }]]] },
    },
  };
  const evaluation = await release.evals.create({
    tasks: ['simple-dff'],
    attempts: 4,
    concurrency: 3,
    agent,
  });
  const letGo = async (attempt: number, command: string) => {
    const name = `${evaluation.metadata.name}-${evaluation.metadata.uid.slice(0, 5)}-${attempt}-1`;
    await eventually(async () => shell(await release.rollouts.get(name), command, '', release));
  };
  for (const attempt of [0, 1, 2]) await letGo(attempt, 'test -e waiting');

  const keys = async () =>
    (await kube.get(SECRETS, { namespace: release.system, name: `${release.release}-keys` }))!.data![
      'signing-key'
    ];
  const servicePods = async () =>
    (await Promise.all(['controller', 'gateway', 'runner'].map((name) => release.servicePods(name)))).flat();
  const [keyBefore, podsBefore] = [await keys(), await servicePods()];
  const describe = (words: string) =>
    JSON.stringify([
      { op: 'replace', path: '/spec/versions/0/schema/openAPIV3Schema/description', value: words },
    ]);
  await release.kubectl([
    'patch',
    'crd',
    'evals.rollyard.dev',
    '--type=json',
    '-p',
    describe('As it was in an older release.'),
  ]);
  const { images } = JSON.parse((await release.helm('get values', ['-o', 'json'])).stdout);
  const renamed = {};
  for (const name of ['services', 'grader', 'verilog']) {
    renamed[name] = `${images[name]}-next`;
    await execa('node', [
      'hack/node-exec.ts',
      'ctr',
      '-n',
      'k8s.io',
      'images',
      'tag',
      '--force',
      images[name],
      renamed[name],
    ]);
  }
  await release.install({ ...values, images: renamed, keys: { generation: 2 } });
  // An old gateway or runner stays to finish its work. An old controller could still count a result, and take the count with it.
  const isInService = ({ metadata }: Pod) =>
    !metadata.deletionTimestamp || metadata.labels!['app.kubernetes.io/component'] === 'controller';
  const isOld = ({ metadata }: Pod) => podsBefore.some((old) => old.metadata.uid === metadata.uid);
  await eventually(async () => expect((await servicePods()).filter(isOld).filter(isInService)).toEqual([]));

  for (const attempt of [0, 1, 2, 3]) await letGo(attempt, 'touch go');
  const finished = await release.evals.finished(evaluation);
  expect((await fetchRows(finished, release.gateway)).map(({ reward, tries }) => [reward, tries])).toEqual(
    Array(4).fill([1, 1]),
  );
  expect(await keys()).not.toBe(keyBefore);
  expect(await release.kubectl(['get', 'crd', 'evals.rollyard.dev', '-o', 'json'])).not.toContain(
    'an older release',
  );
  // The old ones have finished their work, and left.
  await eventually(async () => expect(await servicePods()).toHaveLength(6));
}, 400_000);

test('the services export every metric that an alert or the Grafana dashboard asks for', async () => {
  let exported = '';
  for (const component of ['controller', 'gateway', 'runner']) {
    for (const { metadata } of await release.servicePods(component))
      exported += await text(
        await send(await kube.destination(), { path: `${pathOf(PODS, metadata)}:9090/proxy/metrics` }),
      );
  }
  const asked = ['alerts.yaml', 'grafana.json'].flatMap((file) =>
    readFileSync(`charts/rollyard/files/${file}`, 'utf8').match(/rollyard_\w+/g)!,
  );
  const missing = asked
    .map((name) => name.replace(/_(bucket|count)$/, ''))
    .filter((name) => !exported.includes(`# TYPE ${name} `));
  // A bucket has no size.
  expect(new Set(missing)).toEqual(new Set(['rollyard_store_bytes']));
  expect(exported).toMatch(/^rollyard_rollouts_finished_total\{.*phase="Graded",reason="Submitted"\} 4$/m);
  expect(exported).toMatch(/^rollyard_model_tokens_total\{provider="openai",direction="in"\} [1-9]/m);
  expect(exported).toMatch(/^rollyard_start_seconds_count\{.*environment="verilog",pool="(hit|miss)"\} 1$/m);
});

test('an episode is traced as it goes, and fails without being run again if its runner is killed', async () => {
  const rollout = await release.start({ agent: scripted('openai/go', [writeDff, sleep]) });
  await asleep(rollout, release);
  await release.kill('runner');
  expect((await release.finished(rollout)).status).toMatchObject({ phase: 'Failed', reason: 'RunnerLost' });
  expect((await traceOf(rollout, release)).filter(({ type }) => type === 'start')).toHaveLength(1);
});

test("a model's answer reaches the check script, whichever runner has it", async () => {
  const command = 'grep -qx 42 $ROLLYARD_ANSWER; echo $((!$?)) > $ROLLYARD_VERDICT';
  await release.task('answer', {
    grader: { name: 'script', options: { files: [], command } },
    hidden: [],
    wrong: [],
  });
  const agent = { model: { name: 'openai/go', extra: { script: ['42'] } } };
  const finished = await Promise.all([1, 2, 3].map(() => release.run({ task: 'answer', agent })));
  expect(finished.map(({ status }) => status.reward)).toEqual([1, 1, 1]);
});

test("a snapshot's refs hold at every gateway", async () => {
  const rollout = await release.start({ task: 'todo-complete-3' });
  const token = await release.kubectl(['create', 'token', 'rollyard-client', '--audience', GATEWAY_AUDIENCE]);
  const path = `/v1/namespaces/${release.namespace}/rollouts/${rollout.metadata.name}/act`;
  const [first, second] = await release.servicePods('gateway');
  const act = async ({ metadata }: any, tool: string, input = {}) =>
    sendJson<any>(
      await kube.destination(),
      {
        method: 'POST',
        path: `${pathOf(PODS, metadata)}:8080/proxy${path}`,
        headers: { [TOKEN_HEADER]: token },
      },
      { tool, input },
    );
  const { content } = await act(first, 'browser_snapshot');
  const [, ref] = /textbox.*\[ref=(\w+)/.exec(content[0].text)!;
  expect(await act(second, 'browser_type', { ref, text: 'Typed elsewhere' })).toMatchObject({
    isError: false,
    content: [{ text: expect.stringContaining('Typed elsewhere') }],
  });
  await release.rollouts.delete(rollout);
});

test("gateways that are killed under a model's command give no score", async () => {
  const rollout = await release.start({
    agent: scripted('openai/go', [writeDff, ['shell', { command: 'touch begun; sleep 100' }]]),
  });
  await eventually(() => shell(rollout, 'test -e begun', '', release));
  await release.kill('gateway');
  expect((await release.finished(rollout)).status).toMatchObject({
    phase: 'Failed',
    reason: 'GatewayUnavailable',
  });
  await release.kubectl(['rollout', 'status', `deployment/${release.release}-gateway`]);
});

test('one round of chaos does no harm', async () => {
  const { harm, dealt } = await chaos(release, { rollouts: 16, pauseMs: 300, rounds: 1 });
  expect(harm).toEqual({
    wrongRewards: 0,
    missingAttempts: 0,
    doubledAttempts: 0,
    sharedPods: 0,
    leakedPods: 0,
  });
  expect(Object.keys(dealt).filter((name) => dealt[name] === 0)).toEqual([]);
}, 600_000);

test('uninstalling leaves no pod and no score, and keeps the results', async () => {
  const [graded, running] = await Promise.all([release.run(), release.start()]);
  await release.helm('uninstall', ['--wait']);
  await eventually(async () =>
    expect(await release.kubectl(['get', 'pods,networkpolicies', '-o', 'name'])).toBe(
      'pod/mock-provider\npod/s3',
    ),
  );
  expect((await release.rollouts.get(running.metadata.name)).status).toMatchObject({
    phase: 'Failed',
    message: 'Rollyard was uninstalled.',
  });
  expect((await release.rollouts.get(graded.metadata.name)).status).toEqual(graded.status);
  expect(
    await release.kubectl([
      'exec',
      's3',
      '--',
      'sh',
      '-c',
      `echo 'fs.ls /buckets/${BUCKET}/lab/v1/${release.namespace}/rollouts' | weed shell -master=127.0.0.1:9333`,
    ]),
  ).toContain(graded.metadata.uid);
});
