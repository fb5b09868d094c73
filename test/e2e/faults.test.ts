// Whose fault it is when something in the pod dies.
import { afterEach, expect, test } from '@jest/globals';
import { pathOf } from '../../operator/api/meta.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import { ENDLESS_DFF, RIGHT_DFF, write } from '../support/rollouts.ts';
import { kube, site } from '../support/site.ts';

afterEach(() => site.tidy());

/** A Ready Rollout whose work would score 1. */
async function startSolved(spec = {}) {
  const rollout = await site.start(spec);
  await write(rollout, { 'sources/dff.sv': RIGHT_DFF });
  return { rollout, pod: (await site.pod(rollout))! };
}

async function outcomeOf(rollout) {
  const { phase, reason, reward } = (await site.finished(rollout)).status;
  await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
  return [phase, reason, reward];
}

test.each([
  ['env', ['Graded', 'EnvironmentDied', 0]],
  ['sandbox', ['Failed', 'SandboxLost', undefined]],
  ['grader', ['Failed', 'SidecarLost', undefined]],
])('%s is killed while the agent works', async (container, outcome) => {
  const { rollout, pod } = await startSolved();
  await signalContainer(pod, container);
  expect(await outcomeOf(rollout)).toEqual(outcome);
});

test.each([
  ['env', ['Graded', 'EnvironmentDied', 0]],
  ['sandbox', ['Failed', 'SandboxLost', undefined]],
])('%s is killed just before a submit', async (container, outcome) => {
  const { rollout, pod } = await startSolved();
  await signalContainer(pod, container);
  await site.rollouts.end(rollout, 'submit');
  expect(await outcomeOf(rollout)).toEqual(outcome);
});

/** A sandbox that is stopped holds the submission for as long as a test needs. */
async function startStuckInSandbox() {
  const { rollout, pod } = await startSolved();
  await signalContainer(pod, 'sandbox', 'STOP');
  await site.rollouts.end(rollout, 'submit');
  const processes = () => site.kubectl(['exec', pod.metadata.name, '-c', 'env', '--', 'ps', '-eo', 'comm=']);
  await eventually(async () => expect(await processes()).not.toMatch(/sshd|tar|find/));
  return { rollout, pod };
}

test('the sandbox is killed on a submission', async () => {
  const { rollout, pod } = await startStuckInSandbox();
  await signalContainer(pod, 'sandbox');
  expect(await outcomeOf(rollout)).toEqual(['Graded', 'SandboxDied', 0]);
});

test('the sandbox hangs on a submission', async () => {
  const { rollout } = await startStuckInSandbox();
  expect(await outcomeOf(rollout)).toEqual(['Graded', 'SandboxHung', 0]);
});

test('env is killed once its workspace is handed over', async () => {
  const { rollout, pod } = await startStuckInSandbox();
  await signalContainer(pod, 'env');
  await signalContainer(pod, 'sandbox', 'CONT');
  expect(await outcomeOf(rollout)).toEqual(['Graded', 'Submitted', 1]);
});

test('the pod is deleted during grading', async () => {
  const { rollout, pod } = await startStuckInSandbox();
  await kube.delete(PODS, pod);
  expect(await outcomeOf(rollout)).toEqual(['Failed', 'PodLost', undefined]);
});

test('the pod is deleted and env dies first, with the sidecar still up', async () => {
  const { rollout, pod } = await startSolved();
  await signalContainer(pod, 'grader', 'STOP');
  await site.kubectl(['delete', 'pod', pod.metadata.name, '--grace-period=60', '--wait=false']);
  await signalContainer(pod, 'env').catch(() => {});
  const { status } = await site.finished(rollout);
  expect([status.phase, status.reason]).toEqual(['Failed', 'PodLost']);
});

test('the pod is removed by force', async () => {
  const { rollout, pod } = await startSolved();
  await site.kubectl(['delete', 'pod', pod.metadata.name, '--force', '--grace-period=0']);
  expect(await outcomeOf(rollout)).toEqual(['Failed', 'PodLost', undefined]);
});

test('the pod is drained from its node', async () => {
  const { rollout, pod } = await startSolved();
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: pod.metadata.name } };
  await kube.request({ method: 'POST', path: `${pathOf(PODS, pod.metadata)}/eviction` }, eviction);
  expect(await outcomeOf(rollout)).toEqual(['Failed', 'PodDisrupted', undefined]);
});

test('the agent exhausts its memory', async () => {
  const rollout = await site.start();
  await site.sh(rollout, 'tail /dev/zero');
  // cgroup v2 kills the whole container, and v1 only the largest process.
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 0 });
});

test('the design never ends', async () => {
  const rollout = await site.start();
  await write(rollout, { 'sources/dff.sv': ENDLESS_DFF });
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 0 });
});
