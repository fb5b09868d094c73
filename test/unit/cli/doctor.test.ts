import { expect, test } from '@jest/globals';
import { processLimit, storage, version } from '../../../operator/cli/doctor/cluster.ts';
import { findingOf } from '../../../operator/cli/doctor/trial.ts';
import { metadata, rollout } from '../../support/objects.ts';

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

const clusterWith = (reply: object, items: object[] = []): any => ({
  namespace: 'lab',
  kube: {
    request: async () => reply,
    get: async () => ({ data: { gatewayNamespace: 'a', gatewayService: 'b' }, ...reply }),
    list: async () => ({ items }),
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
])('%s fails', async (_name, check, session, fix) => {
  expect(await check(session)).toMatchObject({ level: 'fail', fix: expect.stringContaining(fix) });
});
