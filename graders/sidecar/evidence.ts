import type { Outcome } from '../../operator/api/result.ts';
import type { Artifacts } from '../../operator/api/rollout.ts';
import { GraderLog } from './log.ts';
import { outcomeOfError } from './outcomes.ts';
import type { Store } from './store.ts';

const RESULT_FORMAT = 1;

export interface Sealed {
  outcome: Outcome;
  artifacts: Artifacts;
}

/** What an episode leaves in the store. Each part is uploaded while grading goes on. */
export class Evidence {
  readonly log = new GraderLog();
  readonly #uploads = new Map<keyof Artifacts, Promise<string>>();
  readonly #store: Store;
  readonly #remainingMs: () => number;

  constructor(store: Store, remainingMs: () => number) {
    this.#store = store;
    this.#remainingMs = remainingMs;
  }

  add(
    name: keyof Artifacts,
    content: Buffer | Promise<Buffer> | undefined,
    forMs = this.#remainingMs(),
  ): void {
    if (!content) return;
    const upload = Promise.resolve(content).then((bytes) => this.#store.upload(bytes, forMs));
    // `seal` hears how it went.
    upload.catch(() => {});
    this.#uploads.set(name, upload);
  }

  /** A reward stands only once its evidence is stored. A fault is reported even when the store is down. */
  async seal(outcome: Outcome, subject: object): Promise<Sealed> {
    const forMs = outcome.phase === 'Graded' ? this.#remainingMs() : 0;
    this.add('log', this.log.endingWith(`${outcome.phase} (${outcome.reason}): ${outcome.message}`), forMs);
    this.add(
      'result',
      Buffer.from(JSON.stringify({ version: RESULT_FORMAT, ...subject, ...outcome })),
      forMs,
    );
    const artifacts: Artifacts = {};
    for (const [name, upload] of this.#uploads) {
      try {
        artifacts[name] = await upload;
      } catch (error) {
        // The submission, if it was stored, can still be regraded.
        if (outcome.phase === 'Graded')
          return { outcome: outcomeOfError(error), artifacts: { submission: artifacts.submission } };
      }
    }
    return { outcome, artifacts };
  }
}
