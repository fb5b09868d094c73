// A fresh release of the packaged chart, from a registry with a password, and what happens to Rollouts when its services fail.
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { requireProvider } from '../../hack/cluster/choose.ts';
import { native } from '../../hack/native/provider.ts';
import { fetchRows } from '../../operator/client/evals.ts';
import { SECRETS } from '../../operator/kube/resources.ts';
import { eventually, SHORT_CLOCK_SECONDS } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import { Registry } from '../support/registry.ts';
import { Release } from '../support/release.ts';
import { startSolved } from '../support/rollouts.ts';
import { kube, Site } from '../support/site.ts';
import { witness } from '../support/witness.ts';

const release = new Release('fresh');
const other = new Site(`${release.namespace}-other`, release.system, release.release);
// Only the native cluster's node can run this machine's registry server.
const registry = (await requireProvider()) === native ? await Registry.start() : undefined;
const PUSHED = ['grader', 'services', 'verilog', 'verilog-sandbox'];

beforeAll(async () => {
  await release.createNamespace();
  await release.kubectl([
    'label',
    'namespace',
    release.namespace,
    'pod-security.kubernetes.io/enforce=restricted',
  ]);
  if (registry) {
    await release.kubectl([
      'create',
      'secret',
      'docker-registry',
      'pull',
      `--from-file=.dockerconfigjson=${registry.login}`,
    ]);
    release.chart = [await registry.push(PUSHED), '--set=images.pullSecrets={pull}'];
  }
  await release.install();
}, 400_000);
afterEach(() => release.tidy());
afterAll(() => release.remove().finally(() => registry?.stop()));

describe('the chart', () => {
  test('keeps no pod warm, and passes helm test at the restricted Pod Security level', async () => {
    expect(await release.podsOf('verilog')).toEqual([]);
    expect((await release.helm('test')).stdout).toMatch(/Phase: +Succeeded/);
  });

  (registry ? test : test.skip)('has pulled each image by its digest, which takes the password', async () => {
    await eventually(async () => {
      const events = await release.kubectl(['get', 'events', '--field-selector=reason=Pulled']);
      const pulls = events.matchAll(/Successfully pulled image "(.*)\/(.*):.*@sha256:\w{64}"/g);
      expect(new Set([...pulls].map(([, from, name]) => `${from}/${name}`))).toEqual(
        new Set(PUSHED.map((name) => `${registry!.name}/${name}`)),
      );
    });
    expect((await fetch(`http://${registry!.host}/v2/`)).status).toBe(401);
  });

  test('an upgrade keeps the keys and a running Rollout', async () => {
    const keys = () => kube.get(SECRETS, { namespace: release.system, name: `${release.release}-keys` });
    const [before, rollout] = [await keys(), await startSolved({}, release)];
    await release.install({
      namespaces: [release.namespace, other.namespace],
      environments: { verilog: { warmPool: { min: 1, max: 1 } } },
    });
    expect((await keys())!.data).toEqual(before!.data);
    expect((await release.submit(rollout)).reward).toBe(1);
  });

  test('a namespace can be deleted under a Rollout and a warm pool, and the others go on', async () => {
    await other.start();
    await other.kubectl(['delete', 'namespace', other.namespace, '--timeout=2m']);
    expect((await release.run()).status.reward).toBe(1);
  });

  test.each([
    [{ namespace: ['a'] }, 'namespace'],
    [{ environments: { verilog: { warmPool: { min: -1 } } } }, 'warmPool/min'],
  ])('refuses the values %j', async (values, field) => {
    await expect(release.install(values)).rejects.toThrow(new RegExp(`schema[^]*${field}`));
  });
});

describe('an outage', () => {
  test('of the controller hides no lost pod, and keeps no sidecar from grading or its pod from ending', async () => {
    const lost = await release.start();
    const expiring = await startSolved({ timeoutSeconds: SHORT_CLOCK_SECONDS }, release);
    await release.without('controller', async () => {
      await release.kubectl(['delete', 'pod', lost.status.podName!]);
      expect((await release.finished(expiring)).status).toMatchObject({ reason: 'TimedOut', reward: 1 });
      await eventually(async () =>
        expect((await release.pod(expiring))?.status?.phase ?? 'Succeeded').toBe('Succeeded'),
      );
    });
    expect((await release.finished(lost)).status).toMatchObject({ phase: 'Failed', reason: 'PodLost' });
    await eventually(async () => expect(await release.pod(expiring)).toBeUndefined());
  });

  test('of the controller, twice, in an Eval whose Rollouts expire at once, runs each attempt once', async () => {
    using seen = await witness(release.namespace);
    const { evals } = release;
    const spec = { tasks: ['simple-dff'], agent: { reference: {} }, concurrency: 3, rolloutTtlSeconds: 0 };
    let evaluation = await evals.create({ ...spec, attempts: 10 });
    for (const graded of [2, 5]) {
      evaluation = await evals.until(evaluation, ({ status }) => (status.graded ?? 0) >= graded);
      await release.kill('controller');
    }
    const rows = await fetchRows(await evals.finished(evaluation), release.gateway);
    await eventually(async () => expect(await release.kubectl(['get', 'ryro', '-o', 'name'])).toBe(''));
    expect(rows.map(({ attempt, reward, tries }) => [attempt, reward, tries])).toEqual(
      Array.from({ length: 10 }, (_, index) => [index + 1, 1, 1]),
    );
    expect(seen.made.size).toBe(10);
  });

  test('of the runner is no score', async () => {
    const { status } = await release.without('runner', () => release.run({ timeoutSeconds: 1 }));
    expect(status).toMatchObject({ phase: 'Failed', reason: 'RunnerLost' });
  });

  test('of the gateway fails what runs out of time, delays what does not, and loses no artifact', async () => {
    await release.environment('hasty', { gradingTimeoutSeconds: 15 });
    const [earlier, patient, hasty] = await Promise.all([
      release.run(),
      startSolved({}, release),
      startSolved({ task: 'hasty' }, release),
    ]);
    // The gateway must be gone before this clock runs out.
    const expiring = await release.start({ timeoutSeconds: 20 });
    const late = await release.without('gateway', async () => {
      await release.rollouts.end(patient, 'submit');
      expect(await release.submit(hasty)).toMatchObject({ phase: 'Failed', reason: 'StoreUnavailable' });
      expect((await release.finished(expiring)).status).toMatchObject({
        phase: 'Failed',
        reason: 'GatewayUnavailable',
      });
      expect((await release.rollouts.get(patient.metadata.name)).status.phase).toBe('Grading');
      const created = await release.rollouts.create({ task: 'simple-dff', agent: { reference: {} } });
      return release.rollouts.until(created, ({ status }) => status.reason === 'GatewayUnavailable');
    });
    expect((await release.finished(late)).status.reward).toBe(1);
    expect((await release.finished(patient)).status).toMatchObject({ phase: 'Graded', reward: 1 });
    await eventually(async () =>
      expect((await release.cli(['logs', earlier.metadata.name])).stdout).toContain('Graded (Submitted)'),
    );
  });
});

test('with two leaders, one of them killed again and again, no pod is shared or leaked', async () => {
  await release.environment('contested', { warmPool: { min: 3, max: 3 } });
  const rival = JSON.parse(
    await release.kubectl(['get', 'deployment', `${release.release}-controller`, '-o', 'json']),
  );
  rival.metadata = { name: 'rival' };
  rival.spec.selector.matchLabels.rival = rival.spec.template.metadata.labels.rival = 'true';
  rival.spec.template.spec.containers[0].env.push({ name: 'ROLLYARD_LEASE', value: 'rival' });
  await release.kubectl(['create', '-f', '-'], JSON.stringify(rival));
  await eventually(async () =>
    expect(await release.kubectl(['logs', 'deployment/rival'])).toContain('Leading'),
  );

  const finished = [];
  for (const round of [0, 1, 2]) {
    await eventually(async () => expect(await release.podsOf('contested')).not.toEqual([]));
    const agents = [{ reference: {} }, { none: {} }, { reference: {} }, { none: {} }];
    const running = Promise.all(agents.map((agent) => release.run({ task: 'contested', agent })));
    // It may still be down from the last time.
    if (round > 0)
      await eventually(async () => {
        const pods = await release.servicePods('controller');
        await signalContainer(
          pods.find(({ metadata }) => metadata.labels!.rival),
          'controller',
        );
      });
    finished.push(...(await running));
  }
  await release.kubectl(['delete', 'deployment', 'rival']);

  expect(finished.map(({ status }) => status.reward)).toEqual([1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0]);
  expect(new Set(finished.map(({ status }) => status.podUID)).size).toBe(12);
  await release.environment('contested', { warmPool: { min: 0, max: 0 } });
  await eventually(async () => expect(await release.podsOf('contested')).toEqual([]));
});
