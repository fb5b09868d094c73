// Pods for users' images, services and check scripts.
import { expect, test } from '@jest/globals';
import { podTemplate } from '../../../operator/controllers/pod/template.ts';
import { poolSizeOf, variantOf } from '../../../operator/controllers/pod/variant.ts';
import { termsOf } from '../../../operator/controllers/rollout/terms.ts';
import { environment, rollout, task } from '../../support/objects.ts';

const STOCK = { images: { env: 'python:3' }, warmPool: { min: 2, max: 5 } };
const script = (options = {}) => ({
  grader: { name: 'script', options: { command: 'true', files: [], ...options } },
});
const db = (changes = {}) => ({ name: 'db', image: 'db:1', port: 5432, ...changes });

function podFor(taskSpec: object, environmentSpec = {}) {
  const where = environment(environmentSpec);
  const variant = variantOf(task(taskSpec), where);
  const { spec } = podTemplate(
    where,
    { graderImage: 'grader:1', publicKey: 'key', gatewayHost: '10.96.0.7' },
    variant,
  );
  const named = Object.fromEntries(spec.containers.map((container) => [container.name, container]));
  return { spec, named, pool: poolSizeOf(where, variant) };
}

test.each<[string, object, object, string, object]>([
  ['a built-in Task', {}, {}, 'grader:1 sandbox:1 env:1', { min: 0, max: 10 }],
  [
    "a script in a user's Environment",
    script(),
    STOCK,
    'kit grader:1 python:3 python:3 python:3',
    STOCK.warmPool,
  ],
  ['a script in a built-in one', script(), {}, 'kit grader:1 env:1 env:1 env:1', { min: 0, max: 10 }],
  [
    'a script with an image of its own',
    script({ image: 'c' }),
    STOCK,
    'kit grader:1 c c python:3',
    { min: 0, max: 5 },
  ],
  ["a Task's image", { ...script(), image: 't' }, STOCK, 'kit grader:1 t t t', { min: 0, max: 0 }],
  [
    "a Task's image under a built-in grader",
    { image: 't' },
    {},
    'kit grader:1 sandbox:1 t',
    { min: 0, max: 0 },
  ],
  ["a Task's service", { services: [db()] }, {}, 'grader:1 sandbox:1 db:1 env:1', { min: 0, max: 10 }],
])('the images and the pool for %s', (_name, taskSpec, environmentSpec, images, size) => {
  const { spec, pool } = podFor(taskSpec, environmentSpec);
  const listed = [
    ...spec.initContainers!.map(({ name }) => name),
    ...spec.containers.map(({ image }) => image),
  ];
  expect([listed.join(' '), pool]).toEqual([images, size]);
});

test("the pod has its Environment's runtime class", () => {
  expect(podFor(script(), { ...STOCK, runtimeClassName: 'gvisor' }).spec.runtimeClassName).toBe('gvisor');
});

test('Tasks that need the same pod share a pool', () => {
  const id = (spec: object) => variantOf(task(spec), environment())!.id;
  expect(id({ ...script({ command: 'a' }), prompt: 'A.' })).toBe(id(script({ command: 'b' })));
  expect(id({ ...script(), services: [db()] })).not.toBe(id(script()));
});

test('the agent and its code can write to nothing that a check script reads', () => {
  const { named } = podFor({ ...script(), services: [db()] }, { ...STOCK, runAsRoot: true });
  const volumes = (name: string) => named[name]!.volumeMounts!;
  const sharedWithSandbox = (name: string) =>
    volumes(name)
      .filter((mount) => volumes('sandbox').some((other) => other.name === mount.name))
      .map((mount) => [mount.name, mount.readOnly]);
  expect(sharedWithSandbox('env')).toEqual([['kit', true]]);
  expect(volumes('sandbox').map(({ mountPath }) => mountPath)).toContain('/etc/hosts');
  expect(sharedWithSandbox('arena')).toEqual([
    ['calls', true],
    ['submission', true],
    ['kit', true],
  ]);
  expect(volumes('service-db')).toEqual([]);
});

test('a GPU goes to the agent alone, and memory stays limited', () => {
  const { named } = podFor(script(), {
    ...STOCK,
    resources: { env: { limits: { 'nvidia.com/gpu': 1, cpu: 2 } } },
  });
  expect(named.env!.resources!.limits).toEqual({ 'nvidia.com/gpu': 1, cpu: 2, memory: '1Gi' });
  expect(named.arena!.resources!.limits).toEqual({ cpu: 2, memory: '1Gi' });
});

test("a limit on a writable root takes nothing from the volumes' room", () => {
  const { named } = podFor({}, { writableRoot: true });
  expect(named.env!.resources!.limits!['ephemeral-storage']).toBe('1Gi');
  expect(Number(named.grader!.resources!.limits!['ephemeral-storage'])).toBeGreaterThan(3 * 2 ** 30);
});

const regrade = { regrade: { name: 'a', uid: 'b', submission: `sha256:${'0'.repeat(64)}` } };
test.each<[string, object, object, object]>([
  ['serves only ssh', { image: 't' }, { capabilities: ['cdp'] }, {}],
  ['must differ', { services: [db({ name: 'other' })] }, { services: [db()] }, {}],
  ['can be root only', { services: [db({ runAsUser: 0 })] }, {}, {}],
  ['cannot be regraded', { ...script(), services: [db()] }, {}, regrade],
])('a Task is refused: %s', (words, taskSpec, environmentSpec, spec) => {
  expect(termsOf(rollout('Pending', spec), task(taskSpec), environment(environmentSpec))).toEqual({
    reason: 'InvalidTask',
    message: expect.stringContaining(words),
  });
});

test('a slow script cannot run grading past its deadline', () => {
  const terms = termsOf(rollout('Pending'), task(script({ timeoutSeconds: 1000 })), environment());
  expect(terms).toMatchObject({ gradingTimeoutSeconds: 1300 });
});
