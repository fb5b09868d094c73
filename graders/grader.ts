import type { Args } from '../operator/api/args.ts';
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
  /** The paths under `/workspace` that make up the submission. */
  collects: readonly string[];
  /** Resolves for every submission, however bad. A rejection is a fault, and gives no reward. */
  grade(submission: Files, tools: GradingTools): Promise<Verdict>;
}

export interface Grader {
  /** Runs while a client waits for Ready. Throws a `Fault` if the Task cannot be graded. */
  setup(episode: Episode): Grading;
  /** Runs while the pod warms up, to take first-time costs out of `setup`. */
  rehearse?(): void;
}
