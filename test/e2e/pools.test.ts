// Warm pools, and what a Rollout says while it has no pod.
import { afterEach, expect, test } from '@jest/globals';
import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { NETWORK_POLICIES } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import { kube, site } from '../support/site.ts';

const { namespace } = site;
afterEach(() => site.tidy());

const environment = async (name: string) => (await kube.get(ENVIRONMENTS, { namespace, name }))!;
const namesIn = async (pool: string) => (await site.podsOf(pool)).map(({ metadata }) => metadata.name).sort();

/** Resolves with the names of the pool's pods, once there are just so many and all are warm. */
function settled(pool: string, warm: number, test = (_names: string[]) => {}) {
  return eventually(async () => {
    const pods = await site.podsOf(pool);
    const names = pods.map(({ metadata }) => metadata.name);
    expect(pods.map(({ status }) => status?.phase)).toEqual(Array(warm).fill('Running'));
    test(names);
    expect((await environment(pool)).status).toMatchObject({ warm, starting: 0 });
    return names;
  });
}

async function waitsBecause(spec: object, reason: string) {
  const created = await site.rollouts.create(spec as any);
  const rollout = await site.rollouts.until(
    created,
    ({ status }) => status.reason === reason || status.phase !== 'Pending',
  );
  expect(rollout.status).toMatchObject({ phase: 'Pending', reason });
  return rollout;
}

test('a pool hands out a warm pod, refills, and replaces a pod that dies', async () => {
  await site.environment('steady', { warmPool: { min: 2, max: 2 } });
  const warm = await settled('steady', 2);
  const rollout = await site.start({ task: 'steady' });
  expect(warm).toContain(rollout.status.podName);

  await site.submit(rollout);
  await settled('steady', 2, (names) => expect(names).not.toContain(rollout.status.podName));
  const [victim] = await site.podsOf('steady');
  await signalContainer(victim, 'sandbox');
  await settled('steady', 2, (names) => expect(names).not.toContain(victim!.metadata.name));
});

test('a pool grows with demand, up to its maximum', async () => {
  await site.environment('elastic', { warmPool: { min: 0, max: 2 } });
  expect(await settled('elastic', 0)).toEqual([]);
  await Promise.all([1, 2, 3].map(() => site.run({ task: 'elastic' })));
  await settled('elastic', 2);
});

test('a changed Environment drains its spares, and a deleted one keeps its policy while a Rollout runs', async () => {
  await site.environment('changing', { warmPool: { min: 1, max: 1 } });
  const rollout = await site.start({ task: 'changing' });
  const before = await eventually(async () => {
    const names = await namesIn('changing');
    expect(names).toHaveLength(2);
    return names;
  });

  await site.environment('changing', { warmPool: { min: 1, max: 1 }, workspaceSize: '2Gi' });
  await eventually(async () => {
    const names = await namesIn('changing');
    expect([names.length, names.filter((name) => before.includes(name))]).toEqual([
      2,
      [rollout.status.podName],
    ]);
  });

  const policy = () => kube.get(NETWORK_POLICIES, { namespace, name: 'rollyard-changing' });
  await site.kubectl(['delete', 'networkpolicy', 'rollyard-changing', '--wait=false']);
  await eventually(async () => expect(await policy()).toBeDefined());
  await site.kubectl(['delete', 'ryenv', 'changing']);
  await eventually(async () => expect(await namesIn('changing')).toEqual([rollout.status.podName]));
  expect(await policy()).toBeDefined();
  expect((await site.submit(rollout)).phase).toBe('Graded');
  await eventually(async () => expect(await policy()).toBeUndefined());
});

test('a Rollout that no node fits says so, and fails at its deadline', async () => {
  await site.environment('picky', { scheduling: { nodeSelector: { planet: 'mars' } } });
  const rollout = await waitsBecause({ task: 'picky' }, 'Unschedulable');
  expect(rollout.status.message).toContain('node affinity/selector');
  // The cause is known by now, so this deadline races nothing.
  expect((await site.run({ task: 'picky', startTimeoutSeconds: 1 })).status).toMatchObject({
    phase: 'Failed',
    reason: 'StartTimeout',
    message: expect.stringContaining('Unschedulable'),
  });
  await site.rollouts.delete(rollout);
  await settled('picky', 0);
});

test('a Rollout whose image is missing names it', async () => {
  const { images } = (await environment('verilog')).spec;
  await site.environment('imageless', {
    images: { ...images, env: 'localhost/absent:1', pullPolicy: 'Never' },
  });
  const { status } = await waitsBecause({ task: 'imageless' }, 'ImagePullFailed');
  expect(status.message).toContain('localhost/absent:1');
});

test('a Rollout whose pods crash says so, and they do not pile up', async () => {
  const { images } = (await environment('verilog')).spec;
  await site.environment('crashing', { images: { ...images, env: images.sandbox } });
  const { status } = await waitsBecause({ task: 'crashing' }, 'PodCrashed');
  expect(status.message).toContain('env container ended');

  const looks: string[][] = [];
  await eventually(async () => {
    looks.push(await namesIn('crashing'));
    expect(new Set(looks.flat()).size).toBeGreaterThan(1);
  });
  expect(looks.filter((names) => names.length > 1)).toEqual([]);
});

test('a full quota makes a Rollout wait, and it goes on when there is room', async () => {
  await site.environment('rationed');
  await site.quota({ pods: 0 });
  const rollout = await waitsBecause({ task: 'rationed', agent: { reference: {} } }, 'QuotaExceeded');
  expect(rollout.status.message).toContain('exceeded quota: test');
  await site.kubectl(['delete', 'quota', 'test']);
  expect((await site.finished(rollout)).status.reward).toBe(1);
});

test('where NetworkPolicy is ignored, Rollouts fail until the Environment opts out', async () => {
  // An egress rule that covers the canary is what an ignored policy looks like from inside.
  const network = { egress: [{ cidr: '0.0.0.0/0', ports: [8081] }] };
  await site.environment('leaky', { network });
  expect((await site.run({ task: 'leaky' })).status).toMatchObject({
    phase: 'Failed',
    reason: 'NetworkPolicyNotEnforced',
    message: expect.stringContaining('allowUnenforced'),
  });

  await site.environment('leaky', { network: { ...network, allowUnenforced: true } });
  expect((await site.run({ task: 'leaky' })).status).toMatchObject({
    reward: 1,
    networkPolicy: 'NotEnforced',
  });
});
