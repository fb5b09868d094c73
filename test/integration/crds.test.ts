// The shipped CRDs, as the API server enforces them.
import { describe, expect, test } from '@jest/globals';
import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { EVALS } from '../../operator/api/eval.ts';
import { API_VERSION } from '../../operator/api/meta.ts';
import { failure, forfeit } from '../../operator/api/result.ts';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { finishedStatus, readyStatus } from '../../operator/api/status.ts';
import { TASKS } from '../../operator/api/task.ts';
import { at, claim, environment, task } from '../support/objects.ts';
import { scratchNamespace } from '../support/scratch.ts';
import { kube, site } from '../support/site.ts';

const namespace = scratchNamespace('crds');
const RESOURCES: any = { Rollout: ROLLOUTS, Task: TASKS, Environment: ENVIRONMENTS, Eval: EVALS };
const BASICS = {
  Eval: { tasks: ['counter'], agent: { none: {} } },
  Rollout: { task: 'counter' },
  Task: { environment: 'verilog', prompt: 'Count.', grader: { name: 'verilog' } },
  Environment: { images: { env: 'env:1', sandbox: 'sandbox:1', prepared: true } },
};

function create(kind: string, spec = {}, metadata: object = { generateName: 'x-' }): Promise<any> {
  return kube.create(RESOURCES[kind], namespace, {
    apiVersion: API_VERSION,
    kind,
    metadata,
    spec: { ...BASICS[kind], ...spec },
  });
}

test('the API server fills in the same defaults as the schemas', async () => {
  expect((await create('Environment')).spec).toEqual(environment().spec);
  expect((await create('Task')).spec).toEqual(task().spec);
  const { metadata } = await create('Rollout');
  expect(await kube.get(ROLLOUTS, metadata)).toMatchObject({
    spec: { submit: false },
    status: { phase: 'Pending' },
  });
});

test.each<[string, object, string]>([
  ['Rollout', { timeoutSecs: 5 }, 'unknown field "spec.timeoutSecs"'],
  ['Rollout', { timeoutSeconds: 0 }, 'spec.timeoutSeconds'],
  ['Rollout', { seed: 'seven' }, 'spec.seed'],
  ['Rollout', { task: 'Simple Counter' }, 'spec.task'],
  ['Rollout', { agent: {} }, 'exactly one of reference, none'],
  ['Rollout', { agent: { reference: {}, none: {} } }, 'exactly one of reference, none'],
  ['Rollout', { agent: { reference: {} }, submit: true }, 'submits by itself'],
  ['Rollout', { access: { tokenHash: 'hunter2' } }, 'spec.access.tokenHash'],
  ['Rollout', { access: { sshPublicKey: 'a private key' } }, 'spec.access.sshPublicKey'],
  ['Task', { visible: [{ path: '../up', text: '' }] }, 'spec.visible[0].path'],
  ['Task', { hidden: [{ path: 'a/../../b', text: '' }] }, 'spec.hidden[0].path'],
  ['Task', { solution: [{ path: '/etc/passwd', text: '' }] }, 'spec.solution[0].path'],
  ['Task', { visible: [{ path: 'a' }] }, 'exactly one of text, base64 and stored'],
  ['Task', { visible: [{ path: 'a', base64: '!' }] }, 'spec.visible[0].base64'],
  [
    'Task',
    {
      visible: [
        { path: 'a', text: '' },
        { path: 'a', text: '' },
      ],
    },
    'Duplicate value',
  ],
  ['Environment', { warmPool: { min: 11 } }, 'min must not exceed max'],
  ['Environment', { resources: { env: { limits: { memory: '2 GB' } } } }, 'spec.resources.env.limits.memory'],
  ['Environment', { network: { egress: [{ cidr: 'example.com' }] } }, 'spec.network.egress[0].cidr'],
])('a %s with %j is refused', async (kind, spec, message) => {
  await expect(create(kind, spec)).rejects.toThrow(message);
});

const many = (length: number, make: (name: string) => unknown) =>
  Array.from({ length }, (_, index) => make(`n${index}`));
const files = (length: number) => many(length, (path) => ({ path, text: '' }));
const services = (length: number) => many(length, (name) => ({ name, image: 'db:1', port: 5432 }));

test.each<[string, string, number, (size: number) => object]>([
  ['Task', 'prompt', 32_768, (size) => ({ prompt: 'x'.repeat(size) })],
  ['Task', 'visible', 1000, (size) => ({ visible: files(size) })],
  ['Task', 'hidden', 1000, (size) => ({ hidden: files(size) })],
  ['Task', 'solution', 1000, (size) => ({ solution: files(size) })],
  ['Task', 'wrong', 100, (size) => ({ wrong: many(size, (name) => ({ name, files: files(1) })) })],
  ['Task', 'wrong[0].files', 100, (size) => ({ wrong: [{ name: 'a', files: files(size) }] })],
  ['Task', 'services', 6, (size) => ({ services: services(size) })],
  ['Environment', 'services', 6, (size) => ({ services: services(size) })],
  ['Rollout', 'answer', 32_768, (size) => ({ submit: true, answer: 'x'.repeat(size) })],
  ['Eval', 'attempts', 10_000, (attempts) => ({ attempts })],
  ['Eval', 'concurrency', 10_000, (concurrency) => ({ concurrency })],
  ['Eval', 'tasks', 10_000, (size) => ({ tasks: many(size, String) })],
])('%s: %s may reach %d, and no more', async (kind, field, limit, specOf) => {
  await create(kind, specOf(limit));
  const refusal = await create(kind, specOf(limit + 1)).catch(({ message }) => message);
  expect(refusal).toContain(`spec.${field}: `);
  expect(refusal).toContain(String(limit));
});

test('a name must fit in a label', async () => {
  await expect(create('Rollout', {}, { name: 'x'.repeat(64) })).rejects.toThrow('at most 63 characters');
});

test.each<[object, string]>([
  [{ task: 'other' }, 'task cannot be changed'],
  [{ args: { size: 5 } }, 'args cannot be changed'],
  [{ args: { more: 1 } }, 'args cannot be changed'],
  [{ seed: null }, 'seed cannot be changed'],
  [{ access: { tokenHash: `sha256:${'0'.repeat(64)}` } }, 'access cannot be changed'],
  [{ agent: { none: null, reference: {} } }, 'agent cannot be changed'],
  [{ submit: false }, 'submit cannot be taken back'],
  [{ submit: null }, 'submit cannot be taken back'],
])("a Rollout's spec cannot be patched with %j", async (spec, message) => {
  const { metadata } = await create('Rollout', { args: { size: 4 }, seed: 1, agent: { none: {} } });
  await kube.patch(ROLLOUTS, metadata, { status: readyStatus(claim, { createdAt: at(0) }) }, 'status');
  await kube.patch(ROLLOUTS, metadata, { spec: { submit: true } });
  await expect(kube.patch(ROLLOUTS, metadata, { spec })).rejects.toThrow(message);
});

describe('not even an administrator can', () => {
  const history = { createdAt: at(0) };
  const ready = readyStatus(claim, history);
  const graded = finishedStatus(forfeit('Submitted', 'Wrong.'), history, at(20));
  const failed = finishedStatus(failure('PodLost', 'Gone.'), history, at(20));

  test.each<[string, object[], object | null, string]>([
    ['change a reward', [ready, graded], { reward: 1 }, 'cannot be changed'],
    ['erase a result', [ready, graded], null, 'cannot be changed'],
    ['grade a fault', [ready, failed], graded, 'cannot be changed'],
    ['give a fault a reward', [ready], { ...failed, reward: 0, passed: false }, 'exactly when'],
    ['grade without a reward', [ready], { phase: 'Graded' }, 'exactly when'],
    ['give more than full marks', [ready], { ...graded, reward: 1.5 }, 'status.reward'],
    ['grade without a pod', [], graded, 'needs a pod'],
    ['replace the pod', [ready], { podUID: 'another' }, 'cannot be replaced'],
    ['reopen a Rollout', [ready, { phase: 'Grading' }], { phase: 'Ready' }, 'cannot go back'],
  ])('%s', async (_name, earlier, status, message) => {
    const { metadata } = await create('Rollout');
    for (const step of earlier) await kube.patch(ROLLOUTS, metadata, { status: step }, 'status');
    await expect(kube.patch(ROLLOUTS, metadata, { status }, 'status')).rejects.toThrow(message);
  });
});

test('kubectl explain describes the fields', async () => {
  expect(await site.kubectl(['explain', 'rollouts.spec.submit', `--api-version=${API_VERSION}`])).toContain(
    'grade its work',
  );
});
