import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { archive } from '../../operator/api/archive.ts';
import { failure, Fault, type Ending, type Outcome } from '../../operator/api/result.ts';
import type { RolloutStatus } from '../../operator/api/rollout.ts';
import { SIGN_OFF_MS, type Assignment, type Death } from '../../operator/api/sidecar.ts';
import { finishedStatus, gradingStatus, shorten, type History } from '../../operator/api/status.ts';
import { ANSWER_FILE, SubmissionRejected, type Files } from '../../operator/api/submission.ts';
import type { Grading } from '../grader.ts';
import { SandboxGone } from '../sandbox/client.ts';
import { Evidence, type Sealed } from './evidence.ts';
import { outcomeOfDeath, outcomeOfError, outcomeOfVerdict, type Exposure } from './outcomes.ts';
import { persistently, within } from './patience.ts';
import { canGrade, type Pod } from './pod.ts';
import type { Staged } from './staging.ts';
import { EnvironmentGone } from './workspace.ts';

const HAND_OVER_MS = 30_000;
/** A gateway that is silent for this long, at the end of the clock, is having an outage. */
const OUTAGE_MS = 2_000;
/** A Rollout that is graded this soon after its submit goes from Ready straight to its result, which saves a write. */
const QUICK_GRADE_MS = 500;

/** One staged attempt, from the start of its clock to the write of its result. */
export class Episode {
  readonly #assignment: Assignment;
  readonly #grading: Grading;
  readonly #earlierSubmission: Files | undefined;
  readonly #pod: Pod;
  readonly #evidence: Evidence;
  readonly #ending = Promise.withResolvers<Ending | Death>();
  readonly #deaths = { env: Promise.withResolvers<Death>(), other: Promise.withResolvers<Death>() };
  readonly #signOff = Promise.withResolvers<true>();
  readonly #clock: NodeJS.Timeout;
  readonly #exposure: Exposure;
  #answer: string | undefined;
  #deadlineMs = Infinity;
  #open = true;

  constructor(assignment: Assignment, { grading, earlierSubmission }: Staged, pod: Pod) {
    this.#assignment = assignment;
    this.#grading = grading;
    this.#earlierSubmission = earlierSubmission;
    this.#exposure = { toAgent: !earlierSubmission, toSubmission: false };
    this.#pod = pod;
    this.#evidence = new Evidence(pod.storeFor(assignment), () => this.#remainingMs());
    this.#clock = setTimeout(() => this.#end('TimedOut'), assignment.timeoutSeconds * 1000);
  }

  /** Whether the agent may still work. */
  get open(): boolean {
    return this.#open;
  }

  get judge(): string | undefined {
    return this.#grading.judge;
  }

  restartClock(): void {
    if (this.#open) this.#clock.refresh();
  }

  submit(answer?: string): void {
    if (this.#open) this.#answer = answer;
    this.#signOff.resolve(true);
    this.#end('Submitted');
  }

  noteDeath(death: Death): void {
    this.#deaths[death.container === 'env' ? 'env' : 'other'].resolve(death);
    this.#end(death);
  }

  #end(ending: Ending | Death): void {
    this.#open = false;
    clearTimeout(this.#clock);
    this.#ending.resolve(this.#earlierSubmission && typeof ending === 'string' ? 'Regraded' : ending);
  }

  /** Waits for the agent's time to end, and sees it through to a written result. */
  async run(cutOff: () => void): Promise<void> {
    const ending = await this.#ending.promise;
    cutOff();
    this.#pod.prepareToWrite();
    const { rollout, gradingTimeoutSeconds } = this.#assignment;
    const history = { createdAt: rollout.createdAt, gradingAt: new Date().toISOString() };
    this.#deadlineMs = Date.now() + gradingTimeoutSeconds * 1000;

    let outcome: Outcome;
    let announced: Promise<void> | undefined;
    let announcement: NodeJS.Timeout | undefined;
    if (typeof ending === 'string') {
      // Only for onlookers: the result does not wait for it, and the API server refuses it if it is late.
      const announce = (): void =>
        void (announced = this.#pod
          .writeStatus(rollout, gradingStatus(ending, history, history.gradingAt))
          .catch(() => {}));
      announcement = setTimeout(announce, ending === 'TimedOut' ? 0 : QUICK_GRADE_MS);
      outcome =
        (await within(this.#remainingMs(), this.#grade(ending))) ??
        failure('GradingTimeout', `Grading took more than ${gradingTimeoutSeconds} s.`);
    } else {
      outcome = outcomeOfDeath(ending, this.#exposure);
      await this.#stopRecording(false);
    }

    const stored = await this.#storeResults(outcome);
    clearTimeout(announcement);
    if (stored.outcome.reason === 'NoVerdict') await announced;
    const status = { ...statusFor(stored.outcome, history), artifacts: stored.artifacts };
    await persistently(() => this.#pod.writeStatus(rollout, status));
  }

  async #grade(ending: Ending): Promise<Outcome> {
    const { sandbox } = this.#pod;
    try {
      const files = this.#earlierSubmission ?? (await this.#collect(ending));
      // Once the grader has given the sandbox something to do.
      this.#evidence.add(
        'submission',
        nextTurn().then(() => buffer(archive([...files].map(([path, content]) => ({ path, content }))))),
      );
      this.#exposure.toSubmission = canGrade(this.#pod);
      const tools = {
        sandbox,
        deadlineMs: this.#deadlineMs,
        log: (line: string) => this.#evidence.log.write(line),
      };
      return await Promise.race([
        this.#deaths.other.promise.then((death) => outcomeOfDeath(death, this.#exposure)),
        this.#grading.grade(files, tools).then((verdict) => outcomeOfVerdict(ending, verdict)),
      ]);
    } catch (error) {
      if (!(error instanceof EnvironmentGone || error instanceof SandboxGone))
        return outcomeOfError(error, this.#assignment.isUntouched);
      // A container also goes when its pod is preempted. Only the controller can tell the two apart.
      const death = await this.#deaths[error instanceof SandboxGone ? 'other' : 'env'].promise;
      return outcomeOfDeath(death, this.#exposure);
    }
  }

  async #collect(ending: Ending): Promise<Files> {
    const held = await this.#stopRecording(ending === 'Submitted');
    const files = new Map([...(await this.#takeSnapshot(ending)), ...held]);
    if (this.#grading.takesAnswer) files.set(ANSWER_FILE, Buffer.from(this.#answer ?? ''));
    if (ending === 'TimedOut') await this.#checkClockWasFair();
    return files;
  }

  /** Resolves with the part of the submission that the grader holds. The desktop must still be up. */
  async #stopRecording(inTime: boolean): Promise<Files> {
    const freezing = this.#grading.freeze?.({ inTime });
    const { screenshot, replay } = (await this.#pod.screen?.finish(freezing)) ?? {};
    const frozen = await freezing;
    this.#evidence.add('events', frozen?.events);
    this.#evidence.add('screenshot', screenshot);
    this.#evidence.add('replay', replay);
    return frozen?.submission ?? new Map();
  }

  async #takeSnapshot(ending: Ending): Promise<Files> {
    const { workspace } = this.#pod;
    const { collects } = this.#grading;
    if (!collects && ending === 'Submitted') {
      // Nothing that runs there matters any more, and a browser's end takes longer than its grading.
      workspace.stop(QUICK_GRADE_MS);
      return new Map();
    }
    const snapshot = await within(HAND_OVER_MS, workspace.handOver(collects ?? []));
    if (!snapshot)
      throw new SubmissionRejected(`The workspace was not handed over in ${HAND_OVER_MS / 1000} s.`);
    for (const path of snapshot.ignored)
      this.#evidence.log.write(`Ignored ${JSON.stringify(path)}: not an ordinary file.`);
    return snapshot.files;
  }

  /** Runs once the agent's processes are dead, so that they cannot stage an outage. */
  async #checkClockWasFair(): Promise<void> {
    const { onExpiry } = this.#assignment;
    if (
      onExpiry === 'fail' ||
      (onExpiry === 'awaitSignOff' && !(await within(SIGN_OFF_MS, this.#signOff.promise)))
    )
      throw new Fault('RunnerLost', 'The clock ran out, and whoever ran the agent was not heard from.');
    await persistently(() => this.#pod.reachGateway(), OUTAGE_MS).catch((error: NodeJS.ErrnoException) => {
      // Ports that the agent used up stay taken for a minute after its death.
      if (error.code === 'EADDRNOTAVAIL') return;
      throw new Fault('GatewayUnavailable', 'The clock ran out while the gateway was unreachable.');
    });
  }

  #storeResults(outcome: Outcome): Promise<Sealed> {
    const { rollout, task, args, seed, regrade } = this.#assignment;
    return this.#evidence.seal(outcome, { rollout, task, args, seed, judge: this.judge, regrade });
  }

  #remainingMs(): number {
    return this.#deadlineMs - Date.now();
  }
}

/** The controller has the last word on a missing verdict. */
function statusFor(outcome: Outcome, history: History): RolloutStatus {
  const now = new Date().toISOString();
  return outcome.reason === 'NoVerdict'
    ? {
        ...gradingStatus(outcome.reason, history, history.gradingAt ?? now),
        message: shorten(outcome.message),
      }
    : finishedStatus(outcome, history, now);
}
