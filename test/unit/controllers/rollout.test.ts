import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { MiB } from '../../../operator/api/limits.ts';
import { ownedBy } from '../../../operator/api/meta.ts';
import { decide } from '../../../operator/controllers/rollout/decide.ts';
import { at, environment, KILLED, metadata, pod, rollout, T0, task } from '../../support/objects.ts';

const time = (seconds: number) => T0 + seconds * 1000;
const failed = (reason: string, message = '') => ({
  kind: 'finish',
  outcome: { phase: 'Failed', reason, message: expect.stringContaining(message) },
});
const stored = (size: number) => [{ path: 'big', stored: { digest: `sha256:${'0'.repeat(64)}`, size } }];

describe('a Pending Rollout', () => {
  const pending = { rollout: rollout('Pending'), task: task(), environment: environment(), pod: pod() };
  const ofEval = {
    ...rollout('Pending'),
    metadata: metadata('attempt', { ownerReferences: ownedBy('Eval', { metadata: metadata('eval') }) }),
  };
  const quota = { reason: 'QuotaExceeded', message: 'pods=3' };
  const exposed = { reason: 'NetworkPolicyNotEnforced', message: 'open' };

  test.each<[string, object, number, object]>([
    [
      'claims a pod, with a seed from its UID',
      {},
      1,
      { kind: 'claim', terms: { seed: 42, timeoutSeconds: 900 } },
    ],
    ['but not while the gateway is down', { gatewayDown: true }, 1, { reason: 'GatewayUnavailable' }],
    [
      "queues on past its deadline, if it is an Eval's",
      { rollout: ofEval, pod: undefined, obstacle: quota },
      9000,
      { kind: 'explain' },
    ],
    ['and then claims', { rollout: ofEval }, 9000, { kind: 'claim' }],
    [
      "and outlasts a pod's slow start",
      { rollout: ofEval, pod: undefined, brokenSinceMs: time(8990) },
      9000,
      { kind: 'explain' },
    ],
    [
      'but not a lasting defect',
      { rollout: ofEval, pod: undefined, brokenSinceMs: time(8400) },
      9000,
      failed('StartTimeout'),
    ],
    [
      'fails if its Task is not the pinned one',
      { rollout: rollout('Pending', { taskDigest: `sha256:${'0'.repeat(64)}` }) },
      1,
      failed('TaskChanged'),
    ],
    ["makes its agent's pod before it claims", { agentPod: 'missing' }, 1, { kind: 'placeAgent' }],
    [
      'but only once there is a pod to claim',
      { agentPod: 'missing', pod: undefined },
      1,
      { kind: 'explain' },
    ],
    ['and none that another agent is meant for', { agentPod: 'queued' }, 1, { kind: 'explain' }],
    ['keeps a seed of 0', { rollout: rollout('Pending', { seed: 0 }) }, 1, { terms: { seed: 0 } }],
    [
      'waits for a pod until its deadline',
      { pod: undefined },
      1,
      { reason: 'PodStarting', untilMs: time(600) },
    ],
    ['says what is in the way', { pod: undefined, obstacle: quota }, 1, { kind: 'explain', ...quota }],
    [
      'fails on time, with that cause',
      { pod: undefined, obstacle: quota },
      600,
      failed('StartTimeout', 'pods=3'),
    ],
    [
      'does not wait for a policy',
      { pod: undefined, obstacle: exposed },
      1,
      failed('NetworkPolicyNotEnforced'),
    ],
    [
      'unless its Environment has just opted out',
      { pod: undefined, obstacle: exposed, environment: environment({ network: { allowUnenforced: true } }) },
      1,
      { kind: 'explain' },
    ],
    ['takes an isolated pod on a mixed cluster', { obstacle: exposed }, 1, { kind: 'claim' }],
    ['gives its Task a moment to arrive', { task: undefined }, 1, { kind: 'explain', untilMs: time(5) }],
    ['then names it', { task: undefined }, 5, failed('TaskNotFound', '"counter"')],
    [
      'names a missing Environment',
      { environment: undefined },
      5,
      failed('EnvironmentNotFound', '"verilog"'),
    ],
    [
      'names a wrong argument',
      { rollout: rollout('Pending', { args: { x: 1 } }) },
      1,
      failed('InvalidArguments', '"x"'),
    ],
    [
      'refuses a cut-off key',
      { rollout: rollout('Pending', { access: { sshPublicKey: 'ssh-rsa AAAA' } }) },
      1,
      failed('InvalidAccess'),
    ],
    [
      'refuses more hidden files than a sidecar holds',
      { task: task({ hidden: stored(17 * MiB) }) },
      1,
      failed('InvalidTask', '16 MiB'),
    ],
    [
      'refuses a Task that would get its agent evicted',
      { task: task({ visible: stored(9 * MiB) }), environment: environment({ workspaceSize: '16Mi' }) },
      1,
      failed('InvalidTask', 'workspaceSize'),
    ],
    [
      'can be cancelled',
      { rollout: rollout('Pending', { cancel: true }) },
      1,
      { outcome: { phase: 'Cancelled' } },
    ],
  ])('%s', (_name, change, seconds, step) => {
    expect(decide({ ...pending, ...change }, time(seconds))).toMatchObject(step as any);
  });
});

describe('a claimed Rollout', () => {
  const ready = { rollout: rollout('Ready'), pod: pod() };
  const grading = rollout('Grading', { submit: true }, { gradingAt: at(20) });
  const disrupted = {
    conditions: [{ type: 'DisruptionTarget', status: 'True', reason: 'PreemptionByScheduler' }],
  };
  const deleted = { deletionTimestamp: at(30) };
  const evicted = { phase: 'Failed', reason: 'Evicted' };
  const allDead = { env: KILLED, grader: KILLED, sandbox: KILLED };
  const death = (container: string) => ({ kind: 'order', order: { kind: 'death', death: { container } } });

  test.each<[string, object, number, object]>([
    ['leaves the clock to the sidecar', {}, 911, { kind: 'wait', untilMs: time(910 + 330) }],
    ['fails if the sidecar never speaks', {}, 910 + 330, failed('SidecarLost')],
    [
      'passes on a submit',
      { rollout: rollout('Ready', { submit: true }) },
      20,
      { order: { kind: 'submit' } },
    ],
    ['gives grading its own deadline', { rollout: grading }, 21, { kind: 'wait', untilMs: time(350) }],
    ['fails when that passes', { rollout: grading }, 350, failed('GradingTimeout')],
    ['never replaces a lost pod', { pod: undefined }, 20, failed('PodLost')],
    ['tells the sidecar that env died', { pod: pod({ states: { env: KILLED } }) }, 20, death('env')],
    [
      'tells it that the sandbox died',
      { rollout: grading, pod: pod({ states: { sandbox: KILLED } }) },
      21,
      death('sandbox'),
    ],
    [
      'waits to hear why the kubelet stopped the sidecar',
      { pod: pod({ states: { ...allDead, grader: { terminated: { exitCode: 143 } } } }) },
      20,
      { kind: 'wait' },
    ],
    ['blames nobody for a dead sidecar', { pod: pod({ states: allDead }) }, 20, failed('SidecarLost')],
    [
      'blames nobody for env in a deleted pod',
      { pod: pod({ meta: deleted, states: { env: KILLED } }) },
      20,
      failed('PodLost'),
    ],
    [
      'nor in a preempted one',
      { pod: pod({ status: disrupted, states: { env: KILLED } }) },
      20,
      failed('PodDisrupted'),
    ],
    ['sits out a disruption that is only planned', { pod: pod({ status: disrupted }) }, 20, { kind: 'wait' }],
    [
      'grades an eviction for its own limits 0',
      { pod: pod({ status: evicted, states: allDead }) },
      20,
      { outcome: { reason: 'Evicted', reward: 0 } },
    ],
    [
      'fails one for pressure on the node',
      { pod: pod({ status: { ...evicted, ...disrupted } }) },
      20,
      failed('PodDisrupted'),
    ],
  ])('%s', (_name, change, seconds, step) => {
    expect(decide({ ...ready, ...change }, time(seconds))).toMatchObject(step as any);
  });

  test('in a pod that was disturbed, no death ever leads towards a score', async () => {
    const states = fc.record(
      { env: fc.constant(KILLED), sandbox: fc.constant(KILLED), grader: fc.constant(KILLED) },
      { requiredKeys: [] },
    );
    const disturbance = fc.constantFrom<Record<string, object>>(
      { meta: deleted },
      { meta: deleted, status: disrupted },
      { status: { ...disrupted, ...evicted } },
    );
    const property = fc.property(
      states,
      disturbance,
      fc.constantFrom(ready.rollout, grading),
      fc.nat(2000),
      (dead, how, claimed, seconds) => {
        expect(decide({ rollout: claimed, pod: pod({ ...how, states: dead }) }, time(seconds))).toMatchObject(
          { outcome: { phase: 'Failed' } },
        );
      },
    );
    await fc.assert(property, { seed: 1 });
  });
});

test.each([
  [99, { kind: 'wait', untilMs: time(100) }],
  [100, { kind: 'expire' }],
])('a finished Rollout ignores a cancel, and at %d s does %j', (seconds, step) => {
  const graded = rollout('Graded', { cancel: true, ttlSecondsAfterFinished: 70 }, { finishedAt: at(30) });
  expect(decide({ rollout: graded }, time(seconds))).toEqual(step);
});

test('a Rollout does not expire before its Eval has recorded it', () => {
  const finished = rollout('Graded', { ttlSecondsAfterFinished: 0 }, { finishedAt: at(20) });
  expect(decide({ rollout: finished }, time(99)).kind).toBe('expire');
  expect(decide({ rollout: finished, isUnrecorded: true }, time(99)).kind).toBe('wait');
});
