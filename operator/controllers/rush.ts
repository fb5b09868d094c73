/** Work that no client waits for stands back this long, so that it does not compete with a claim. */
export const STAND_BACK_MS = 100;
/** Claims that keep coming for longer are a steady load, which that work must keep up with. */
const MAX_RUSH_MS = 3_000;

/** A run of claims with no lull between them, as when a trainer starts a group of Rollouts. */
export class Rush {
  #beganMs = -Infinity;
  #lastClaimMs = -Infinity;

  noteClaim(nowMs: number): void {
    if (nowMs - this.#lastClaimMs > STAND_BACK_MS) this.#beganMs = nowMs;
    this.#lastClaimMs = nowMs;
  }

  /** How much longer to stand back, or 0. */
  remainingMs(nowMs: number): number {
    return Math.max(Math.min(this.#lastClaimMs + STAND_BACK_MS, this.#beganMs + MAX_RUSH_MS) - nowMs, 0);
  }
}
