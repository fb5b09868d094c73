import { hasStatus, HttpError } from '../api/http.ts';
import {
  isFinished,
  isSubmitted,
  requireOpen,
  ROLLOUTS,
  type Rollout,
  type RolloutRequest,
} from '../api/rollout.ts';
import { fitAnswer } from '../api/task.ts';
import type { Kube } from '../kube/client.ts';
import { Objects, type Marks } from './objects.ts';

export type Progress = (rollout: Rollout) => void;

/** A new Rollout that grades this one's submission. Unless told otherwise, it asks for the same judge. */
export function regradeOf(
  { metadata: { name, uid }, spec, status }: Rollout,
  judge = spec.judge,
): RolloutRequest {
  const submission = status.artifacts?.submission;
  if (!submission)
    throw new Error(`Rollout "${name}" is ${status.phase} (${status.reason}), and has no stored submission.`);
  return { task: spec.task, args: spec.args, seed: status.seed, judge, regrade: { name, uid, submission } };
}

/** The lifecycle of one namespace's Rollouts. Every phase has a deadline, so no wait needs one. */
/** Nobody applies a Rollout that has ended. Without a record of who owns each field, it is a quarter smaller and quicker to write. */
const UNTRACKED = { managedFields: [{}] };

export class Rollouts extends Objects<Rollout> {
  constructor(kube: Kube, namespace: string) {
    super(kube, namespace, 'Rollout', ROLLOUTS);
  }

  create(spec: RolloutRequest, name?: string, marks?: Marks): Promise<Rollout> {
    return this.add(spec, name, spec.task, marks);
  }

  end(rollout: Rollout, how: 'submit' | 'cancel', answer?: string): Promise<Rollout> {
    return this.change(rollout, { [how]: true, answer: answer && fitAnswer(answer) }, UNTRACKED);
  }

  /** Safe to repeat. An agent that Rollyard runs submits when it is done, and is not cut short. */
  async endIfDue(rollout: Rollout, how: 'submit' | 'cancel', answer?: string): Promise<Rollout> {
    const { spec } = rollout;
    const isDue = !isFinished(rollout) && !spec[how] && !(how === 'submit' && spec.agent);
    return isDue ? this.end(rollout, how, answer) : rollout;
  }

  /** A container agent may hand its own work in. Any other that Rollyard runs has the runner to do that. */
  async submitAsAgent(rollout: Rollout, answer?: string): Promise<void> {
    const { metadata, spec } = rollout;
    if (spec.submit) return;
    requireOpen(rollout);
    if (spec.agent && !spec.agent.container)
      throw new HttpError(409, `Rollout "${metadata.name}" has an agent of its own.`);
    await this.end(rollout, 'submit', answer);
  }

  /** Cancels it, unless somebody has handed work in, or its clock has run out. */
  async abandon({ metadata: { name, uid } }: Rollout): Promise<void> {
    for (;;) {
      const latest = await this.find(name);
      if (
        latest?.metadata.uid !== uid ||
        isSubmitted(latest) ||
        !['Pending', 'Ready'].includes(latest.status.phase)
      )
        return;
      try {
        await this.change(latest, { cancel: true }, { resourceVersion: latest.metadata.resourceVersion });
        return;
      } catch (error) {
        if (!hasStatus(error, 404, 409)) throw error;
      }
    }
  }

  /** Resolves when it is Ready, or has gone past that. */
  started(rollout: Rollout, onProgress?: Progress): Promise<Rollout> {
    return this.until(rollout, ({ status }) => status.phase !== 'Pending', onProgress);
  }

  finished(rollout: Rollout, onProgress?: Progress): Promise<Rollout> {
    return this.until(rollout, isFinished, onProgress);
  }
}
