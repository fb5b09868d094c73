import type { Rollout } from '../api/rollout.ts';
import { Rollouts } from '../client/rollouts.ts';
import { waitLine } from './output.ts';

/** For a command that waits for many Rollouts: it says what holds them up, and can cancel those under way. */
export class AttendedRollouts extends Rollouts {
  readonly #awaited = new Set<Rollout>();
  readonly #reported = new Set<string>();

  override async finished(rollout: Rollout): Promise<Rollout> {
    this.#awaited.add(rollout);
    try {
      return await super.finished(rollout, (latest) => this.#reportWait(latest));
    } finally {
      this.#awaited.delete(rollout);
    }
  }

  async cancelAwaited(): Promise<void> {
    await Promise.allSettled([...this.#awaited].map((rollout) => this.end(rollout, 'cancel')));
  }

  /** Once for each Task and reason. That a pod is starting is no news. */
  #reportWait({ spec: { task }, status }: Rollout): void {
    const { phase, reason } = status;
    if (phase !== 'Pending' || !reason || reason === 'PodStarting') return;
    const wait = `${task}: ${reason}`;
    if (!this.#reported.has(wait)) console.error(waitLine(task, status));
    this.#reported.add(wait);
  }
}
