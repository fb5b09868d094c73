import type { Duplex } from 'node:stream';
import type { Capability } from '../api/environment.ts';
import { messageOf } from '../api/errors.ts';
import { SEVERED } from '../api/gateway.ts';
import type { Rollout } from '../api/rollout.ts';
import { unlessLost } from '../client/grade.ts';
import type { Progress, Rollouts } from '../client/rollouts.ts';
import { isOutage } from '../tools/link.ts';
import { hudGradeOf, type HudGrade } from './grades.ts';
import type { Choice } from './templates.ts';

export interface Backend {
  rollouts: Pick<Rollouts, 'create' | 'started' | 'end' | 'finished'>;
  judge?: string;
  tunnel(rollout: Rollout, capability: Capability): Promise<Duplex>;
  /** Puts the Task's reference solution in the workspace. */
  solve(rollout: Rollout): Promise<unknown>;
  /** Hears why a Rollout is still Pending. */
  reportWaits?(): Progress;
  say(line: string): void;
}

/** One started task, and the Rollout behind it. It can be cancelled even while that is being created. */
export class Attempt {
  readonly #backend: Backend;
  readonly #choice: Choice;
  readonly #created: Promise<Rollout>;
  /** What last cut the agent off, unless that was its own doing, or it has connected since. */
  #outage: string | undefined;

  constructor(backend: Backend, choice: Choice) {
    this.#backend = backend;
    this.#choice = choice;
    this.#created = backend.rollouts.create({ task: choice.task, args: choice.args, judge: backend.judge });
  }

  /** Resolves with the prompt, once the endpoints answer. */
  async ready(): Promise<string> {
    const backend = this.#backend;
    const rollout = unlessLost(await backend.rollouts.started(await this.#created, backend.reportWaits?.()));
    const { validateMode, unused = [] } = this.#choice;
    if (validateMode === 'golden_pass') await backend.solve(rollout);
    const notice =
      unused.length > 0 ? `, with the Task's own prompt and grader. Unused: ${unused.join(', ')}` : '';
    backend.say(`${rollout.metadata.name}: ${rollout.status.phase}${notice}`);
    return rollout.status.prompt ?? '';
  }

  async dial(capability: Capability): Promise<Duplex> {
    try {
      const tunnel = await this.#backend.tunnel(await this.#created, capability);
      this.#outage = undefined;
      return tunnel.once(SEVERED, () => (this.#outage = `Its ${capability} tunnel broke.`));
    } catch (error) {
      if (isOutage(error)) this.#outage = messageOf(error);
      throw error;
    }
  }

  /** A Rollout whose clock ran out keeps the grade that it has. */
  async grade(answer: string | undefined): Promise<HudGrade> {
    const { rollouts } = this.#backend;
    // The SDK gives up on an agent whose tunnels fail, and asks for its grade all the same.
    const outage = this.#outage;
    if (outage !== undefined) {
      await this.cancel();
      throw new Error(`The agent was cut off by an outage of the gateway, so it has no score: ${outage}`);
    }
    const submitted = await rollouts
      .end(await this.#created, 'submit', answer)
      .catch(async (error: unknown) => {
        await this.cancel();
        throw error;
      });
    const finished = await rollouts.finished(submitted);
    const grade = hudGradeOf(finished, this.#choice);
    this.#backend.say(`${finished.metadata.name}: Graded (${finished.status.reason}), score ${grade.score}`);
    return grade;
  }

  async cancel(): Promise<void> {
    const rollout = await this.#created.catch(() => undefined);
    if (!rollout) return;
    const outcome = await this.#backend.rollouts.end(rollout, 'cancel').then(
      () => 'given up',
      (error: unknown) => `could not be cancelled: ${messageOf(error)}`,
    );
    this.#backend.say(`${rollout.metadata.name}: ${outcome}`);
  }
}
