// Whose fault it is when something in the pod dies.
// Agents that exhaust their pod are in alone/hostile.test.ts, and designs that never end in verilog.test.ts.
import { afterEach, expect, test } from '@jest/globals';
import { pathOf } from '../../operator/api/meta.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import { startSolved } from '../support/rollouts.ts';
import { kube, site } from '../support/site.ts';

afterEach(() => site.tidy());

async function startWithPod() {
  const rollout = await startSolved();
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
  const { rollout, pod } = await startWithPod();
  await signalContainer(pod, container);
  expect(await outcomeOf(rollout)).toEqual(outcome);
});

test.each([
  ['env', ['Graded', 'EnvironmentDied', 0]],
  ['sandbox', ['Failed', 'SandboxLost', undefined]],
])('%s is killed just before a submit', async (container, outcome) => {
  const { rollout, pod } = await startWithPod();
  await signalContainer(pod, container);
  await site.rollouts.end(rollout, 'submit');
  expect(await outcomeOf(rollout)).toEqual(outcome);
});

/** A sandbox that is stopped holds the submission for as long as a test needs. */
async function startStuckInSandbox() {
  const { rollout, pod } = await startWithPod();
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
  const { rollout, pod } = await startWithPod();
  await signalContainer(pod, 'grader', 'STOP');
  await site.kubectl(['delete', 'pod', pod.metadata.name, '--grace-period=60', '--wait=false']);
  await signalContainer(pod, 'env').catch(() => {});
  const { status } = await site.finished(rollout);
  expect([status.phase, status.reason]).toEqual(['Failed', 'PodLost']);
});

test('the pod is removed by force', async () => {
  const { rollout, pod } = await startWithPod();
  await site.kubectl(['delete', 'pod', pod.metadata.name, '--force', '--grace-period=0']);
  expect(await outcomeOf(rollout)).toEqual(['Failed', 'PodLost', undefined]);
});

test('the pod is drained from its node', async () => {
  const { rollout, pod } = await startWithPod();
  const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name: pod.metadata.name } };
  await kube.request({ method: 'POST', path: `${pathOf(PODS, pod.metadata)}/eviction` }, eviction);
  expect(await outcomeOf(rollout)).toEqual(['Failed', 'PodDisrupted', undefined]);
});
