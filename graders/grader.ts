import type { Args } from '../operator/api/args.ts';
import type { Capability } from '../operator/api/environment.ts';
import type { Verdict } from '../operator/api/result.ts';
import type { Sandbox } from './sandbox/client.ts';

/** Regular files by their relative, slash-separated path. */
export type Files = ReadonlyMap<string, Buffer>;

/** What a grader learns about the episode it will grade. */
export interface Episode {
  /** The Task's `grader.options`, which only the grader can validate. */
  options: unknown;
  args: Args;
  seed: number;
  hidden: Files;
}

export interface GradingTools {
  sandbox: Sandbox;
  /** Appends a line to the stored log, which may be shown to the agent afterwards. */
  log(line: string): void;
}

export interface Grading {
  /** The paths under `/workspace` that belong to the submission. */
  collects: readonly string[];
  /**
   * For a grader that holds the agent's work itself. It takes no more actions afterwards, and never
   * rejects. Actions still on their way count only if the agent submitted in time.
   */
  freeze?(ending: { inTime: boolean }): Promise<{ submission: Files; events: Buffer }>;
  /** Resolves for every submission, however bad. A rejection is a fault, and gives no reward. */
  grade(submission: Files, tools: GradingTools): Promise<Verdict>;
}

export interface Grader {
  /** What an Environment must have for this grader's Tasks. */
  needs: readonly (Capability | 'sandbox')[];
  /** Runs once, in each pod that meets the needs, when its endpoints answer. It takes the slow parts out of `setup`. */
  warmUp?(): void | Promise<void>;
  /** Runs while a client waits for Ready. Throws a `Fault` if the Task cannot be graded. */
  setup(episode: Episode): Grading | Promise<Grading>;
}
