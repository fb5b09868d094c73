import type { Environment } from '../../api/environment.ts';
import type { PodTemplate } from '../pod/template.ts';
import type { Variant } from '../pod/variant.ts';
import type { Obstacle } from './obstacles.ts';

/** A pool keeps as many pods warm as were claimed this recently. */
const DEMAND_WINDOW_MS = 60_000;
const AGENT_REFUSAL_MS = 5_000;
const FIRST_PAUSE_MS = 250;
const MAX_PAUSE_MS = { refused: 2_000, crashed: 60_000 };

/** What is remembered of one pool. Losing it costs a colder pool for a minute, and nothing else. */
export class PoolHistory {
  /** How its pods differ from the Environment's own, once a Rollout has asked for them. */
  variant: Variant | undefined;
  /** The last template, and what it was made from. */
  made: { template: PodTemplate; environment: Environment; gatewayHost: string } | undefined;
  /** The NetworkPolicy known to be in place, as JSON. */
  appliedPolicy: string | undefined;
  /** The obstacle that the waiting Rollouts were last told of. */
  announced: Obstacle | undefined;
  /** When the far end of the queue is to hear of it too. */
  tellAllAtMs: number | undefined;
  /** Since when the pool has had some defect or other, without a break. */
  brokenSinceMs: number | undefined;
  statusWrittenAtMs = 0;

  #agentRefusal: { obstacle: Obstacle; atMs: number } | undefined;
  #claimTimesMs: number[] = [];
  #setback: { obstacle: Obstacle; count: number; untilMs: number; podUID?: string } | undefined;

  /** Why the last attempt at a pod came to nothing, and how long to leave it. */
  get setback(): { obstacle: Obstacle; untilMs: number } | undefined {
    return this.#setback;
  }

  noteClaim(nowMs: number): void {
    this.#claimTimesMs.push(nowMs);
  }

  recentClaims(nowMs: number): number {
    this.#claimTimesMs = this.#claimTimesMs.filter((atMs) => nowMs - atMs < DEMAND_WINDOW_MS);
    return this.#claimTimesMs.length;
  }

  noteRefusal(obstacle: Obstacle, nowMs: number): void {
    this.#noteSetback(obstacle, MAX_PAUSE_MS.refused, nowMs);
  }

  noteAgentRefusal(obstacle: Obstacle, nowMs: number): void {
    this.#agentRefusal = { obstacle, atMs: nowMs };
  }

  /** What has just left no room for the pod of a container agent that waits here. */
  agentRefusal(nowMs: number): Obstacle | undefined {
    const { obstacle, atMs = 0 } = this.#agentRefusal ?? {};
    return nowMs - atMs < AGENT_REFUSAL_MS ? obstacle : undefined;
  }

  noteCrash(podUID: string, message: string, nowMs: number): void {
    if (this.#setback?.podUID === podUID) return;
    this.#noteSetback({ reason: 'PodCrashed', message }, MAX_PAUSE_MS.crashed, nowMs, podUID);
  }

  /** The API server took a pod. That says nothing yet about whether pods crash. */
  noteCreation(): void {
    if (this.#setback?.podUID === undefined) this.clearSetback();
  }

  clearSetback(): void {
    this.#setback = undefined;
  }

  #noteSetback(obstacle: Obstacle, maxPauseMs: number, nowMs: number, podUID?: string): void {
    const count = this.#setback?.count ?? 0;
    const untilMs = nowMs + Math.min(maxPauseMs, FIRST_PAUSE_MS * 2 ** count);
    this.#setback = { obstacle, count: count + 1, untilMs, podUID };
  }
}
