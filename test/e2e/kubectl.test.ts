// A Rollout's whole life, with kubectl and stock ssh alone.
import { afterEach, expect, test } from '@jest/globals';
import { eventually, SHORT_CLOCK_SECONDS } from '../support/eventually.ts';
import { newKey } from '../support/keys.ts';
import { RIGHT_DFF, startSolved } from '../support/rollouts.ts';
import { attempt, site } from '../support/site.ts';
import { portForward, sshOptions } from '../support/ssh.ts';

afterEach(() => site.tidy());

const apply = (name: string, spec: object) =>
  site.kubectl(
    ['apply', '-f', '-'],
    JSON.stringify({ apiVersion: 'rollyard.dev/v1alpha1', kind: 'Rollout', metadata: { name }, spec }),
  );
const wait = (name: string, condition: string) =>
  site.kubectl(['wait', `--for=condition=${condition}`, `rollouts.rollyard.dev/${name}`, '--timeout=120s']);
const read = (name: string, field: string) =>
  site.kubectl(['get', `rollouts.rollyard.dev/${name}`, '-o', `jsonpath={.status.${field}}`]);
const patch = (name: string, spec: object) =>
  site.kubectl(['patch', `rollouts.rollyard.dev/${name}`, '--type=merge', '-p', JSON.stringify({ spec })]);

test('an applied Rollout gets its reward from the sidecar, and then loses its pod', async () => {
  const spec = { task: 'simple-counter', args: {}, seed: 7, timeoutSeconds: 900, access: {}, submit: false };
  await apply('try-counter', { ...spec, agent: { reference: {} } });
  await wait('try-counter', 'Finished');

  expect(await read('try-counter', 'reward')).toBe('1');
  expect(await site.kubectl(['get', 'ryro', 'try-counter'])).toMatch(
    /NAME +TASK +PHASE +REWARD +REASON +JUDGE +AGE\ntry-counter +simple-counter +Graded +1 +Submitted/,
  );
  const rollout = await site.rollouts.get('try-counter');
  expect(rollout.status).toMatchObject({ passed: true, seed: 7, networkPolicy: 'Enforced' });
  expect(Object.keys(rollout.status.provenance!.images).sort()).toEqual(['env', 'grader', 'sandbox']);
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
});

test('with a public key, a port-forward and stock ssh, a user works and submits', async () => {
  const key = await newKey();
  await apply('by-hand', { task: 'simple-dff', access: { sshPublicKey: key.publicKey } });
  await wait('by-hand', 'Ready');
  const { username } = new URL(await read('by-hand', 'endpoints.ssh'));

  const forward = await portForward(site, 'ssh');
  const args = [...sshOptions(forward.port, key.file), `${username}@127.0.0.1`, 'cat > sources/dff.sv'];
  const { exitCode } = await attempt('ssh', args, { input: RIGHT_DFF }).finally(forward.stop);
  expect(exitCode).toBe(0);

  await patch('by-hand', { submit: true });
  await wait('by-hand', 'Finished');
  expect(await read('by-hand', 'reward')).toBe('1');
});

test('a claimed pod belongs to its Rollout, resists the autoscaler and goes with it', async () => {
  const rollout = await site.start();
  await eventually(async () => {
    const { metadata, spec } = (await site.pod(rollout))!;
    expect(metadata.ownerReferences).toMatchObject([{ kind: 'Rollout', uid: rollout.metadata.uid }]);
    expect(metadata.annotations).toMatchObject({ 'cluster-autoscaler.kubernetes.io/safe-to-evict': 'false' });
    expect(spec!.activeDeadlineSeconds).toBeGreaterThan(900 + 300);
  });
  await site.kubectl(['delete', 'ryro', rollout.metadata.name, '--cascade=orphan']);
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
});

test('when the clock runs out, the work so far is graded', async () => {
  const rollout = await startSolved({ timeoutSeconds: SHORT_CLOCK_SECONDS });
  expect((await site.finished(rollout)).status).toMatchObject({
    phase: 'Graded',
    reason: 'TimedOut',
    reward: 1,
  });
});

test('a cancelled Rollout has no reward and no pod', async () => {
  const rollout = await site.start();
  await patch(rollout.metadata.name, { cancel: true });
  const { status } = await site.finished(rollout);
  expect([status.phase, status.reward]).toEqual(['Cancelled', undefined]);
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
});

test('a finished Rollout expires', async () => {
  // A wrong argument finishes it without a pod.
  const { metadata } = await site.run({ ttlSecondsAfterFinished: 1, args: { absent: 1 } });
  await eventually(() => expect(site.rollouts.get(metadata.name)).rejects.toThrow('There is no Rollout'));
});

test('an unknown Task is named in the status and in an Event', async () => {
  await apply('mistyped', { task: 'simple-conuter' });
  await wait('mistyped', 'Finished');
  const { status, metadata } = await site.rollouts.get('mistyped');
  expect(status).toMatchObject({
    phase: 'Failed',
    reason: 'TaskNotFound',
    message: expect.stringContaining('"simple-conuter"'),
  });
  const events = () => site.kubectl(['get', 'events', `--field-selector=involvedObject.uid=${metadata.uid}`]);
  await eventually(async () => expect(await events()).toMatch(/Warning +TaskNotFound .*simple-conuter/));
});

test('arguments reach the prompt, and a wrong one is named', async () => {
  await site.task('with-args', { prompt: 'Make ${args.width} of them.', args: { width: 4 } });
  expect((await site.start({ task: 'with-args', args: { width: 8 } })).status.prompt).toBe('Make 8 of them.');
  expect((await site.run({ task: 'with-args', args: { widht: 8 } })).status).toMatchObject({
    reason: 'InvalidArguments',
    message: expect.stringContaining('"widht"'),
  });
});

test.each([
  ['an unknown grader', { grader: { name: 'vhdl' } }, '"vhdl"'],
  ['no testbench', { hidden: [] }, 'testbench'],
  [
    'a file missing from the store',
    { visible: [{ path: 'a', stored: { digest: `sha256:${'0'.repeat(64)}`, size: 1 } }] },
    'rollyard sync',
  ],
  [
    'a file inside a file',
    {
      visible: [
        { path: 'a', text: '' },
        { path: 'a/b', text: '' },
      ],
    },
    'visible files',
  ],
])('a Task with %s fails before any agent starts', async (name, changes, cause) => {
  const task = name.replaceAll(' ', '-');
  await site.task(task, changes);
  const { status } = await site.run({ task });
  expect(status).toMatchObject({
    phase: 'Failed',
    reason: 'InvalidTask',
    message: expect.stringContaining(cause),
  });
  expect(status.readyAt).toBeUndefined();
});
