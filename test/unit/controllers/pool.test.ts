import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { ownedBy } from '../../../operator/api/meta.ts';
import { decide } from '../../../operator/controllers/pool/decide.ts';
import { inFairOrder, isOutranked, isShortage } from '../../../operator/controllers/pool/fairness.ts';
import { PoolHistory } from '../../../operator/controllers/pool/history.ts';
import { networkPolicy } from '../../../operator/controllers/pool/network-policy.ts';
import { obstacleAmong, obstacleInRefusal } from '../../../operator/controllers/pool/obstacles.ts';
import { environment, pod, T0 } from '../../support/objects.ts';

const warm: any = { pod: pod(), sidecar: { phase: 'warm' }, outdated: false };
const starting: any = { ...warm, sidecar: undefined };
const outdated: any = { ...warm, outdated: true };
const silentFor = (seconds: number): any => ({
  ...warm,
  sidecar: { phase: 'unreachable', sinceMs: T0 - seconds * 1000 },
});
const lost = silentFor(30);
const idle = { min: 2, max: 5, recentClaims: 0, waiting: 0, spares: [warm, warm], setback: undefined };

test.each<[string, object, number, object[]]>([
  ['rests at its minimum', {}, 0, []],
  ['counts pods that are on their way', { spares: [starting, starting] }, 0, []],
  ['follows demand', { recentClaims: 4 }, 2, []],
  ['up to its maximum', { recentClaims: 99 }, 3, []],
  ['serves waiting Rollouts beyond that', { spares: [], waiting: 20 }, 20, []],
  ['starts cold with no pool at all', { min: 0, max: 0, spares: [], waiting: 1 }, 1, []],
  ['refills a large pool gently', { min: 100, max: 100, spares: [starting] }, 3, []],
  ['caps even a stampede', { spares: [], waiting: 20_000 }, 64, []],
  ['retires the least ready first', { spares: [starting, warm, warm] }, 0, [starting]],
  ['drains what is outdated', { spares: [outdated, warm] }, 1, [outdated]],
  [
    'does not pester a silent sidecar',
    { spares: [warm, warm, { ...outdated, sidecar: { phase: 'unreachable' } }] },
    0,
    [],
  ],
  ['gives its spares up to others in need', { isCrowded: true, waiting: 1 }, 0, [warm]],
  ['lets a needier pool have the quota', { spares: [], waiting: 3, isOutranked: true }, 0, []],
  ['replaces a broken pod only once that is deleted', { spares: [warm], broken: [starting] }, 0, []],
  [
    'counts broken pods against its pace',
    { min: 100, max: 100, spares: [], broken: Array(3).fill(starting) },
    1,
    [],
  ],
  ['still serves others meanwhile', { min: 0, max: 0, spares: [], broken: [starting], waiting: 3 }, 2, []],
  ['waits a while for a silent sidecar', { spares: [warm, silentFor(29)] }, 0, []],
  ['then replaces the spares of a lost node', { min: 4, spares: Array(4).fill(lost), waiting: 1 }, 4, []],
  ['and keeps their replacements', { spares: [lost, lost, starting, starting] }, 0, []],
  [
    'starts cold beside a lost pod that broke',
    { min: 0, max: 0, spares: [], broken: [lost], waiting: 1 },
    1,
    [],
  ],
  ['does not pile up pods that all stay silent', { max: 2, spares: Array(4).fill(lost) }, 0, []],
  ['pauses after a setback', { spares: [], setback: 'pausing' }, 0, []],
  ['then tries one pod', { spares: [], waiting: 9, setback: 'retrying' }, 1, []],
])('a pool %s', (_name, change, create, retire) => {
  expect(decide({ ...idle, ...change }, T0)).toEqual({ create, retire });
});

test('any pool settles at its wanted size without overshooting', async () => {
  const count = fc.nat(30);
  const spares = fc.array(fc.constantFrom(warm, starting, outdated), { maxLength: 40 });
  const property = fc.property(
    count,
    count,
    count,
    count,
    spares,
    (min, extra, recentClaims, waiting, first) => {
      const wanted = waiting + Math.min(Math.max(min, recentClaims), min + extra);
      let pool = first.map((spare) => ({ ...spare }));
      for (let round = 0; round < 30; round++) {
        const { create, retire } = decide(
          {
            min,
            max: min + extra,
            recentClaims,
            waiting,
            spares: pool,
            setback: undefined,
          },
          T0,
        );
        pool = [...pool.filter((spare) => !retire.includes(spare)), ...Array(create)].map(() => ({
          ...warm,
        }));
        expect(pool.length).toBeLessThanOrEqual(wanted);
      }
      expect(pool).toHaveLength(wanted);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('crashes pause a pool for ever longer, until a pod gets warm', () => {
  const history = new PoolHistory();
  const pauses = ['a', 'a', 'b', 'c'].map((uid) => {
    history.noteCrash(uid, 'Died.', 0);
    history.noteCreation();
    return history.setback!.untilMs;
  });
  expect(pauses).toEqual([250, 250, 500, 1000]);
  history.clearSetback();
  expect(history.setback).toBeUndefined();
});

test('demand fades after a minute', () => {
  const history = new PoolHistory();
  for (const atMs of [0, 30_000]) history.noteClaim(atMs);
  expect([59_999, 60_000, 90_000].map((nowMs) => history.recentClaims(nowMs))).toEqual([2, 1, 0]);
});

const waitingOn = (reason: string) => ({
  pod: pod({ states: { env: { waiting: { reason, message: 'because' } } } }),
});

test.each<[object, number, string | undefined]>([
  [{}, 1, undefined],
  [waitingOn('ContainerCreating'), 1, undefined],
  [waitingOn('ContainerCreating'), 15, 'PodStuck'],
  [waitingOn('ErrImagePull'), 1, 'ImagePullFailed'],
  [waitingOn('ImagePullBackOff'), 1, 'ImagePullFailed'],
  [waitingOn('CreateContainerConfigError'), 1, 'PodStuck'],
  [{ pod: pod({ status: { conditions: [{ type: 'PodScheduled', status: 'False' }] } }) }, 1, 'Unschedulable'],
  [{ sidecar: { phase: 'exposed' } }, 1, 'NetworkPolicyNotEnforced'],
  [warm, 999, undefined],
])('obstacle %#', (change, seconds, reason) => {
  expect(obstacleAmong([{ ...starting, ...change }], T0 + seconds * 1000)?.reason).toBe(reason);
});

test("a refusal reads the same whatever the pod's generated name", () => {
  expect(obstacleInRefusal('pods "verilog-x7k2p" is forbidden: exceeded quota: q')).toEqual({
    reason: 'QuotaExceeded',
    message: 'exceeded quota: q',
  });
});

test('an API server without addresses opens no hole in the policy', () => {
  const settings: any = { namespace: 'system', labels: {} };
  const slice = (addresses: string[]): any => ({
    addressType: 'IPv4',
    endpoints: [{ addresses }],
    ports: [{ port: 6443 }],
  });
  const egress = (addresses: string[]) =>
    (networkPolicy(environment(), settings, [slice(addresses)]).spec as any).egress.slice(1);
  expect(egress(['10.0.0.1'])).toEqual([
    { to: [{ ipBlock: { cidr: '10.0.0.1/32' } }], ports: [{ port: 6443 }] },
  ]);
  expect(egress([])).toEqual([]);
});

test("an Environment's address ranges are all that it adds to the policy", () => {
  const settings: any = { namespace: 'system', labels: {} };
  const egress = [{ cidr: '192.0.2.0/24', ports: [443] }, { cidr: '198.51.100.7/32' }];
  const { spec }: any = networkPolicy(environment({ network: { egress } }), settings, []);
  expect(spec.egress.slice(1)).toEqual([
    { to: [{ ipBlock: { cidr: '192.0.2.0/24' } }], ports: [{ port: 443 }] },
    { to: [{ ipBlock: { cidr: '198.51.100.7/32' } }] },
  ]);
});

test('the Eval with the fewest pods goes first, then the one served longest ago, and a Rollout on its own before any', () => {
  const waiter = (name: string): any => ({
    metadata: {
      name,
      ownerReferences: name === 'alone' ? [] : ownedBy('Eval', { metadata: { uid: name[0] } as any }),
    },
  });
  const order = inFairOrder(['a1', 'a2', 'b1', 'b2', 'b3', 'alone'].map(waiter), ({ metadata }) =>
    metadata.name.startsWith('a') ? { pods: 2, servedAtMs: 9 } : { pods: 1, servedAtMs: 5 },
  );
  expect(order.map(({ rollout }) => rollout.metadata.name)).toEqual(['alone', 'b1', 'b2', 'a1', 'b3', 'a2']);
});

test('only a shortage that others cause makes them give way', () => {
  const unschedulable = (message: string) => ({ reason: 'Unschedulable' as const, message });
  expect(
    [unschedulable('1 Insufficient memory'), unschedulable('1 Insufficient nvidia.com/gpu')].map(isShortage),
  ).toEqual([true, false]);
  const rival = (rank: number): any => [{ obstacle: { reason: 'QuotaExceeded' }, first: { rank } }];
  expect([0, 1].map((rank) => isOutranked({ rank: 1 } as any, rival(rank)))).toEqual([true, false]);
});
