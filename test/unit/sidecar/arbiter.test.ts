// The sidecar's decisions, with the pod around it played by the test.
import { setImmediate as turn } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, jest, test } from '@jest/globals';
import * as fc from 'fast-check';
import { SandboxGone, SandboxHung } from '../../../graders/sandbox/client.ts';
import { Arbiter } from '../../../graders/sidecar/arbiter.ts';
import { Episode } from '../../../graders/sidecar/episode.ts';
import { EnvironmentGone } from '../../../graders/sidecar/workspace.ts';
import { digestOf } from '../../../operator/api/digest.ts';
import { HttpError } from '../../../operator/api/http.ts';
import { Fault } from '../../../operator/api/result.ts';
import { SubmissionRejected } from '../../../operator/api/submission.ts';
import { readTaskFolders } from '../../../operator/tasks/folder.ts';
import { taskManifest } from '../../../operator/tasks/manifest.ts';
import { at } from '../../support/objects.ts';

const [folder] = readTaskFolders('tasks/simple-dff');
const { spec } = await taskManifest(folder!, 'lab');
const assignmentFor = (uid: string, changes = {}): any => ({
  ...(spec as object),
  rollout: { name: 'attempt', namespace: 'lab', uid, createdAt: at(0) },
  task: { name: 'simple-dff', digest: 'digest' },
  args: {},
  seed: 1,
  timeoutSeconds: 900,
  gradingTimeoutSeconds: 300,
  ...changes,
});

const rejecting = (error: Error) => () => Promise.reject(error);
const never = () => new Promise(() => {});

function fakePod({ handOver, stop = () => {}, upload, ...changes }: any = {}) {
  const written: any[] = [];
  const stage = jest.fn(async () => true);
  const pod = {
    networkPolicy: 'Enforced',
    has: ['ssh', 'sandbox'],
    workspace: { stage, stop, handOver: handOver ?? (async () => ({ files: new Map(), ignored: [] })) },
    sandbox: { connected: true },
    reachGateway: async () => {},
    prepareToWrite: () => {},
    storeFor: () => ({ upload: upload ?? (async (content) => digestOf(content)) }),
    writeStatus: async (_rollout, status) => void written.push(status),
    ...changes,
  };
  return { pod, written, stage };
}

beforeEach(() => void jest.useFakeTimers({ doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate'] }));
afterEach(() => void jest.useRealTimers());

test('under any orders, a pod is staged once at most, and never both retired and assigned', async () => {
  const order = fc.constantFrom<any>(
    { kind: 'retire' },
    { kind: 'report' },
    ...['a', 'b'].map((uid) => ({ kind: 'assign', assignment: assignmentFor(uid) })),
  );
  const property = fc.asyncProperty(fc.array(order, { minLength: 1 }), async (orders) => {
    const { pod, stage } = fakePod();
    const arbiter = new Arbiter();
    await arbiter.start(async () => pod);
    const replies: any[] = await Promise.all(orders.map((each) => arbiter.obey(each)));

    const first = orders.find(({ kind }) => kind !== 'report');
    const fates = new Set(
      replies.filter(({ phase }) => phase !== 'warm').map(({ phase, rollout }) => rollout?.uid ?? phase),
    );
    expect([...fates]).toEqual(first ? [first.assignment?.rollout.uid ?? 'retired'] : []);
    expect(stage).toHaveBeenCalledTimes(first?.kind === 'assign' ? 1 : 0);
    expect(arbiter.objectionToTunnel() === undefined).toBe(first?.kind === 'assign');
  });
  await fc.assert(property, { seed: 1 });
});

test('a claim that is resumed restarts the clock, unless that has run out', async () => {
  const arbiter = new Arbiter();
  await arbiter.start(async () => fakePod({ handOver: never }).pod);
  const phases: string[] = [];
  for (const seconds of [0, 899, 899, 900]) {
    await jest.advanceTimersByTimeAsync(seconds * 1000);
    phases.push((await arbiter.obey({ kind: 'assign', assignment: assignmentFor('a') })).phase);
  }
  expect(phases).toEqual(['staged', 'staged', 'staged', 'ended']);
});

describe('an episode', () => {
  const verdict = { reward: 1, passed: true, subscores: [], message: 'Right.' };
  const died = (container: string) => (episode) => episode.noteDeath({ container, cause: 'OOMKilled' });
  const idle = () => {};
  const expire = () => jest.advanceTimersByTime(900_000);
  const supervised = { onExpiry: 'awaitSignOff' };
  const submit = (episode) => episode.submit();

  /** Plays steps against an episode, then lets every clock run out. */
  async function play({
    steps = [submit],
    grade = async () => verdict,
    assignment = {},
    earlierSubmission,
    grading = {},
    ...surroundings
  }: any) {
    const { pod, written } = fakePod(surroundings);
    const episode = new Episode(
      assignmentFor('a', assignment),
      { grading: { collects: ['sources'], grade, ...grading }, earlierSubmission },
      pod,
    );
    const running = episode.run(() => {});
    running.catch(() => {});
    for (const step of steps) {
      step(episode);
      await turn();
    }
    await jest.runAllTimersAsync();
    await running;
    return written.filter(({ phase }) => phase !== 'Grading');
  }

  const gatewayDown = { reachGateway: rejecting(new Error('ECONNREFUSED')) };
  const portsTaken = { reachGateway: rejecting(Object.assign(new Error(), { code: 'EADDRNOTAVAIL' })) };
  const storeDown = { upload: rejecting(new Fault('StoreUnavailable', 'Down.')) };
  const envGone = { handOver: rejecting(new EnvironmentGone()) };
  const holdsTheWork = { grading: { collects: undefined }, handOver: never };
  const sandboxGone = { grade: rejecting(new SandboxGone()) };

  test.each<[string, object, string, number | 'none']>([
    ['is graded once, however often it is submitted', { steps: [submit, submit] }, 'Submitted', 1],
    ['is graded when its clock runs out', { steps: [idle] }, 'TimedOut', 1],
    ['unless the gateway is down then', { steps: [idle], ...gatewayDown }, 'GatewayUnavailable', 'none'],
    ['which an agent cannot fake by using up the ports', { steps: [idle], ...portsTaken }, 'TimedOut', 1],
    [
      "is graded on time if its model's runner signs off",
      { steps: [expire, submit], assignment: supervised },
      'TimedOut',
      1,
    ],
    ['and fails if it does not', { steps: [idle], assignment: supervised }, 'RunnerLost', 'none'],
    [
      'fails if its runner never finished',
      { steps: [idle], assignment: { onExpiry: 'fail' } },
      'RunnerLost',
      'none',
    ],
    [
      'scores 0 for too large a submission',
      { handOver: rejecting(new SubmissionRejected()) },
      'SubmissionRejected',
      0,
    ],
    ['scores 0 if init never answers', { handOver: never }, 'SubmissionRejected', 0],
    ['does not wait for init if the grader holds the work', holdsTheWork, 'Submitted', 1],
    ['except to judge the clock', { steps: [idle], ...holdsTheWork }, 'SubmissionRejected', 0],
    [
      'and does not grade that work if env has gone',
      {
        ...holdsTheWork,
        stop: () => {
          throw new EnvironmentGone();
        },
      },
      'GradingTimeout',
      'none',
    ],
    ['scores 0 if env dies', { steps: [died('env')] }, 'EnvironmentDied', 0],
    ['also during the hand-over', { steps: [submit, died('env')], ...envGone }, 'EnvironmentDied', 0],
    [
      'but not in a regrade, which has no agent',
      { steps: [died('env')], earlierSubmission: new Map() },
      'PodLost',
      'none',
    ],
    [
      'a regrade asks nothing of the workspace',
      { handOver: never, earlierSubmission: new Map() },
      'Regraded',
      1,
    ],
    ['a death is not taken on its own word', envGone, 'GradingTimeout', 'none'],
    [
      'scores 0 if the sandbox dies on it',
      { steps: [submit, died('sandbox')], ...sandboxGone },
      'SandboxDied',
      0,
    ],
    [
      'fails if it was dead already',
      { steps: [submit, died('sandbox')], ...sandboxGone, sandbox: { connected: false } },
      'SandboxLost',
      'none',
    ],
    [
      'scores 0 if the arena dies in mid-check',
      { steps: [submit, died('arena')], grade: never },
      'SandboxDied',
      0,
    ],
    [
      'and fails if that was dead already',
      { steps: [submit, died('arena')], grade: never, rooms: { connected: false } },
      'SandboxLost',
      'none',
    ],
    [
      'scores 0 if a service dies in mid-check',
      { steps: [submit, died('service-db')], grade: never },
      'ServiceDied',
      0,
    ],
    ['scores 0 if the sandbox hangs', { grade: rejecting(new SandboxHung()) }, 'SandboxHung', 0],
    ['fails if the grader throws', { grade: rejecting(new TypeError('Bug.')) }, 'GraderError', 'none'],
    [
      'fails if the grader gives no number',
      { grade: async () => ({ ...verdict, reward: Number.NaN }) },
      'GraderError',
      'none',
    ],
    ['fails if its evidence cannot be stored', storeDown, 'StoreUnavailable', 'none'],
    [
      'keeps the first fault when the store is down too',
      { ...storeDown, grade: rejecting(new Fault('InvalidTask', '')) },
      'InvalidTask',
      'none',
    ],
  ])('%s', async (_name, scenario, reason, reward) => {
    const results = await play(scenario);
    expect(results.map((status) => [status.phase, status.reason, status.reward ?? 'none'])).toEqual([
      [reward === 'none' ? 'Failed' : 'Graded', reason, reward],
    ]);
  });

  test('writes its result through an outage of the API server, and gives up when refused', async () => {
    const failures = [
      new Error('ECONNRESET'),
      new HttpError(503, ''),
      new HttpError(401, ''),
      new HttpError(422, 'Finished.'),
    ];
    const writeStatus = async (_rollout, { phase }) => {
      if (phase === 'Graded') throw failures.shift();
    };
    await expect(play({ writeStatus })).rejects.toThrow('Finished.');
  });
});
