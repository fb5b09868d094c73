import { expect, test } from '@jest/globals';
import { decide } from '../../../operator/controllers/pod/decide.ts';
import { LABELS } from '../../../operator/controllers/pod/facts.ts';
import { podTemplate } from '../../../operator/controllers/pod/template.ts';
import { at, environment, KILLED, metadata, pod, rollout, T0 } from '../../support/objects.ts';

const spare = { pod: pod(), sidecar: { phase: 'warm' }, claimant: undefined, rollout: undefined };
const claimant = metadata('attempt');
const owned = pod({ meta: { labels: { [LABELS.rollout]: claimant.name }, ownerReferences: [claimant] } });
const unreachable = { phase: 'unreachable', message: 'No route.', sinceMs: T0 };

test.each<[string, object, string]>([
  ['a warm pod is left alone', {}, 'rest'],
  ['an unknown sidecar is asked', { sidecar: undefined }, 'greet'],
  ['but not before it runs', { sidecar: undefined, pod: pod({ status: { podIP: undefined } }) }, 'rest'],
  ['a live pod stays until its sidecar agrees', { sidecar: { phase: 'retiring' } }, 'rest'],
  ['and then goes', { sidecar: { phase: 'retired' } }, 'delete'],
  [
    'a broken spare is asked first whether it has been claimed',
    { pod: pod({ states: { sandbox: KILLED } }) },
    'retire',
  ],
  ['and then goes', { pod: pod({ states: { sandbox: KILLED } }), sidecar: { phase: 'retired' } }, 'discard'],
  [
    'a pod is not judged by a claim that its sidecar has yet to confirm',
    { claimant, rollout: rollout('Graded'), sidecar: { phase: 'assigning' } },
    'rest',
  ],
  [
    'a silent one is asked again, however long it took to start',
    { sidecar: unreachable, pod: pod({ meta: { creationTimestamp: at(-600) } }) },
    'greet',
  ],
  ['and given up after minutes of silence', { sidecar: { ...unreachable, sinceMs: T0 - 600_000 } }, 'delete'],
  ['an assigned pod waits for its commit', { claimant, rollout: rollout('Pending') }, 'rest'],
  ['goes if it lost the race', { claimant, rollout: rollout('Ready', {}, { podUID: 'winner' }) }, 'delete'],
  ['goes if its Rollout is gone', { claimant }, 'delete'],
  [
    'or is another of the same name',
    { claimant: { ...claimant, uid: 'earlier' }, rollout: rollout('Pending') },
    'delete',
  ],
  ['a recorded pod is adopted', { claimant, rollout: rollout('Ready') }, 'adopt'],
  ['once', { claimant, rollout: rollout('Ready'), pod: owned }, 'rest'],
  [
    'is kept as evidence when it breaks',
    {
      claimant,
      rollout: rollout('Ready'),
      pod: { ...pod({ states: { env: KILLED } }), metadata: owned.metadata },
    },
    'rest',
  ],
  ['and goes once the result is saved', { claimant, rollout: rollout('Graded') }, 'delete'],
])('%s', (_name, change, kind) => {
  expect(decide({ ...spare, ...change } as any, T0 + 20_000).kind).toBe(kind);
});

test("a pod's own deadline counts the hours that it spent warm", () => {
  const observed = {
    ...spare,
    pod: pod({ meta: { creationTimestamp: at(-7200) } }),
    claimant,
    rollout: rollout('Ready'),
  };
  expect(decide(observed as any, T0)).toMatchObject({
    patch: { spec: { activeDeadlineSeconds: 7200 + 910 + 330 + 60 } },
  });
});

const installation = { graderImage: 'grader:1', publicKey: 'key', gatewayHost: '10.96.0.7' };
const versionOf = (spec: object, changes = {}) =>
  podTemplate(environment(spec), { ...installation, ...changes }).metadata.labels[LABELS.template];

test('a template changes with what is in the pod, and not with the size of the pool', () => {
  expect(versionOf({ warmPool: { min: 3 } })).toBe(versionOf({}));
  expect(versionOf({ workspaceSize: '2Gi' })).not.toBe(versionOf({}));
  expect(versionOf({}, { publicKey: 'rotated' })).not.toBe(versionOf({}));
});

test("a pod of a user's own image also gets the Secrets that the grader's image needs", () => {
  const own = environment({ images: { env: 'own', pullSecrets: ['own', 'both'] } });
  const { spec } = podTemplate(own, { ...installation, pullSecrets: ['both', 'chart'] });
  expect(spec.imagePullSecrets).toEqual([{ name: 'own' }, { name: 'both' }, { name: 'chart' }]);
});

test('only the sidecar has the token, and env and sandbox share no volume', () => {
  const { containers, automountServiceAccountToken } = podTemplate(environment(), installation).spec;
  const holders = Object.groupBy(
    containers.flatMap(({ name, volumeMounts }) => volumeMounts!.map((mount) => [mount.name, name] as const)),
    ([volume]) => volume,
  );
  const sharers = Object.values(holders).filter((mounts) => mounts!.length > 1);
  expect(automountServiceAccountToken).toBe(false);
  expect(holders.token).toEqual([['token', 'grader']]);
  expect(sharers.map((mounts) => mounts!.map(([, container]) => container))).toEqual([
    ['grader', 'env'],
    ['grader', 'sandbox'],
  ]);
});
