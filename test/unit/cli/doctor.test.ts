import { expect, test } from '@jest/globals';
import { HttpError } from '../../../operator/api/http.ts';
import {
  admission,
  crds,
  processLimit,
  release,
  rights,
  services,
  storage,
  version,
} from '../../../operator/cli/doctor/cluster.ts';
import { findingOf, judge } from '../../../operator/cli/doctor/trial.ts';
import { metadata, pod, rollout } from '../../support/objects.ts';

test.each([
  ['PodStuck', 'Pod a is still waiting for the API server.', 'cilium: true'],
  ['PodStuck', 'Pod a is still waiting for the gateway at http://10.96.0.9:8080.', '8080'],
  ['ImagePullFailed', 'Cannot pull a.', 'pull secrets'],
  ['NetworkPolicyNotEnforced', 'This cluster does not.', 'network plugin'],
  ['StartTimeout', 'No pod was ready. Unschedulable: No room.', 'Make room'],
  ['Unheard', 'Of.', "controller's log"],
])('a trial that ends in %s: %s', (reason, message, fix) => {
  expect(findingOf(rollout('Pending', {}, { reason, message }))).toEqual({
    level: 'fail',
    message: `${reason}: ${message}`,
    fix: expect.stringContaining(fix),
  });
});

const clusterWith = (reply: object, items: object[] = [], methods = {}): any => ({
  namespace: 'lab',
  kube: {
    request: async () => reply,
    get: async () => ({ data: { gatewayNamespace: 'a', gatewayService: 'b' }, ...reply }),
    create: async () => reply,
    list: async () => ({ items }),
    ...methods,
  },
});

test.each<[string, (session: any) => Promise<object>, any, string]>([
  ['an old cluster', version, clusterWith({ minor: '29+' }), '1.30'],
  [
    'a kubelet without a limit on processes',
    processLimit,
    clusterWith({ kubeletconfig: { podPidsLimit: -1 } }, [{ metadata: metadata('a') }]),
    'podPidsLimit',
  ],
  [
    'a claim without a class',
    storage,
    clusterWith({ status: { phase: 'Pending' } }, [{ metadata: metadata('fast') }]),
    'there are: fast',
  ],
  ['a missing CRD', crds, clusterWith({ resources: [{ name: 'tasks' }] }), 'helm upgrade'],
  ['a namespace that no release serves', release, clusterWith({}), '`namespaces`'],
  [
    'the same, for a user who may not look for an install',
    release,
    clusterWith({}, [], { list: () => Promise.reject(new HttpError(403, 'Forbidden')) }),
    '`namespaces`',
  ],
  [
    'an install whose image cannot be pulled',
    release,
    clusterWith({}, [pod({ states: { grader: { waiting: { reason: 'ImagePullBackOff' } } } })]),
    '`images.pullSecrets`. Then run `helm upgrade --install`',
  ],
  ['a user without rights', rights, clusterWith({ status: { allowed: false } }), '`users`'],
  [
    'a missing admission policy',
    admission,
    clusterWith({}, [], {
      get: ({ plural }) => (plural === 'configmaps' ? clusterWith({}).kube.get() : undefined),
    }),
    'helm upgrade',
  ],
  ['a service without a pod', services, clusterWith({}), 'describe deployments'],
  [
    'a service whose image cannot be pulled',
    services,
    clusterWith({}, [pod({ states: { grader: { waiting: { reason: 'ImagePullBackOff' } } } })]),
    'images.pullSecrets',
  ],
  [
    'a judge that does not answer',
    judge,
    { gateway: async () => ({ checkJudge: async () => ({ model: 'openai/a', problem: 'Wrong key.' }) }) },
    'judge.providers',
  ],
])('%s fails', async (_name, check, session, fix) => {
  expect(await check(session)).toMatchObject({ level: 'fail', fix: expect.stringContaining(fix) });
});

test("a service that fits on no node fails in the scheduler's words", async () => {
  const conditions = [{ type: 'PodScheduled', status: 'False', message: '0/1 nodes are available.' }];
  const waiting = pod({ status: { phase: 'Pending', containerStatuses: undefined, conditions } });
  expect(await services(clusterWith({}, [waiting]))).toEqual({
    level: 'fail',
    message: 'The controller is not running. Unschedulable: 0/1 nodes are available.',
    fix: expect.stringContaining(`kubectl -n ${waiting.metadata.namespace} describe pod pod`),
  });
});
