// What keeps the controller's work in step with the number of Rollouts.
import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import { decide as decideAgent } from '../../../operator/controllers/agent/decide.ts';
import { RELEASED, release } from '../../../operator/controllers/agent/template.ts';
import { Book } from '../../../operator/controllers/eval/book.ts';
import { defectOf, hasRunningSidecar, imagesOf } from '../../../operator/controllers/pod/facts.ts';
import { announce } from '../../../operator/controllers/pool/announce.ts';
import { PoolHistory } from '../../../operator/controllers/pool/history.ts';
import { obstacleAmong } from '../../../operator/controllers/pool/obstacles.ts';
import { Rivalry } from '../../../operator/controllers/pool/rivals.ts';
import { trimPod, trimRollout } from '../../../operator/controllers/trim.ts';
import { conditionOf } from '../../../operator/kube/pod-status.ts';
import { Ledger, LEDGER_FORMAT } from '../../../operator/results/ledger.ts';
import { rowOf } from '../../../operator/results/row.ts';
import { KILLED, metadata, pod, rollout, T0 } from '../../support/objects.ts';

const withAgent = rollout('Ready', { agent: { container: { image: 'agent' } } });

test.each<Record<string, object>>([
  {},
  { meta: { annotations: { [RELEASED]: 'go' } } },
  { states: { env: KILLED } },
  { states: { env: { waiting: { reason: 'ErrImagePull', message: 'No such image.' } } } },
  { status: { phase: 'Failed', reason: 'Evicted', message: 'Too much disk.' } },
  { status: { initContainerStatuses: [{ name: 'kit', state: KILLED }] } },
  { status: { conditions: [{ type: 'PodScheduled', status: 'False', message: 'No room.' }] } },
  { status: { conditions: [{ type: 'DisruptionTarget', status: 'True', reason: 'Preempted' }] } },
])('a trimmed pod says what the whole one does: %j', (change) => {
  const factsOf = (pod) => [
    [defectOf, hasRunningSidecar, imagesOf].map((fact) => fact(pod)),
    conditionOf(pod, 'DisruptionTarget'),
    obstacleAmong([{ pod, sidecar: undefined, outdated: false }], T0),
    decideAgent({ rollout: withAgent, pod, gatewayDownAtMs: 0 }).kind,
  ];
  expect(factsOf(trimPod(pod(change)))).toEqual(factsOf(pod(change)));
});

test('a trimmed Rollout gives the same row, and keeps its prompt only for a container agent', () => {
  const graded = rollout('Graded', {}, { reward: 1, passed: true, artifacts: { submission: 'digest' } });
  expect(rowOf(trimRollout(graded), {} as any)).toEqual(rowOf(graded, {} as any));
  expect(trimRollout(graded).status.prompt).toBeUndefined();
  expect(release(pod(), trimRollout(withAgent))).toEqual(release(pod(), withAgent));
});

test.each<[string, string, number, number[]]>([
  ['a short queue hears of each defect at once', 'PodStuck', 5, [5, 5, 0, 0]],
  ['the far end of a long one hears later, and once', 'PodStuck', 1_008, [8, 8, 1_008, 0]],
  ['only its head hears of a shortage', 'QuotaExceeded', 1_008, [8, 8, 0, 0]],
])('%s', (_name, reason: any, length, told) => {
  const [history, waiting] = [new PoolHistory(), Array.from({ length }, (): any => ({}))];
  const looks = [
    [0, 'One.'],
    [5_000, 'Another.'],
    [10_000, 'Another.'],
    [20_000, 'Another.'],
  ] as const;
  expect(
    looks.map(([nowMs, message]) => announce(history, { reason, message }, waiting, nowMs).length),
  ).toEqual(told);
});

test('a thousand pools that lack quota are surveyed once, and each finds its neediest rival', () => {
  const pools = Array.from({ length: 1_000 }, (_, rank) => `lab/env/${rank}`);
  let surveyed = 0;
  const known: any = {
    keysIn: () => pools.toReversed(),
    historyOf: () => Object.assign(new PoolHistory(), { announced: { reason: 'QuotaExceeded' } }),
  };
  const waiting: any = {
    byNamespace: { count: () => pools.length },
    queueAt: (pool: string) => (surveyed++, [{ rank: pools.indexOf(pool) }]),
  };
  const rivalry = new Rivalry(known, waiting);
  const best = pools.map((pool) => rivalry.rivalsOf(pool, 0)[0]!.first.rank);
  expect(best).toEqual([1, ...Array(999).fill(0)]);
  expect(surveyed).toBe(1_000);
});

test('a ledger is fetched once, and a claim that reads it during a commit does not drop the new one', async () => {
  const plan = { version: LEDGER_FORMAT, tasks: [], attempts: 1 } as Ledger['plan'];
  let downloads = 0;
  const store: any = { upload() {}, download: () => (downloads++, Readable.from(JSON.stringify(plan))) };
  const book = new Book(() => store);
  const evalWith = (ledger): any => ({ metadata: metadata('eval'), status: { ledger } });
  const before = evalWith({ plan: 'digest', segments: [] });
  await Promise.all([book.ledgerOf(before), book.ledgerOf(before)]);

  const longer = new Ledger(plan, [{ slot: 0 } as any]);
  const after = evalWith(await book.store(before, longer));
  await book.ledgerOf(before);
  expect(await book.ledgerOf(after)).toBe(longer);
  expect(downloads).toBe(1);
});
