import type * as z from 'zod';
import type { Entry } from '../operator/api/archive.ts';
import type { Args } from '../operator/api/args.ts';
import type { Capability } from '../operator/api/environment.ts';
import type { Question, Ruling } from '../operator/api/judge.ts';
import type { Verdict } from '../operator/api/result.ts';
import type { Files } from '../operator/api/submission.ts';
import type { Sandbox } from './sandbox/client.ts';
import type { Rooms } from './sandbox/rooms.ts';

/** The Task's own code came to no verdict. Whether that is a 0 or a fault depends on how it takes doing nothing. */
export class NoVerdict extends Error {}

/** The part of a Task that is meant for its grader. */
export interface Material {
  /** The Task's `grader.options`, which only the grader can validate. */
  options: unknown;
  args: Args;
  /** Empty unless the grader `holdsHiddenFiles`. */
  hidden: Files;
}

/** What a grader learns about the episode it will grade. */
export interface Episode extends Material {
  seed: number;
  prompt: string;
}

export interface Judge {
  model: string;
  /** Keeps asking until this time, and then rejects with a `Fault`. */
  ask(question: Omit<Question, 'model'>, untilMs: number): Promise<Ruling>;
}

export interface SetupTools {
  /** What this pod has, which may be more than the grader needs. */
  has: Grader['needs'];
  sandbox: Sandbox;
  /** Only in a pod that runs check scripts. */
  rooms?: Rooms;
  /** The Task's files, each fetched only when it is opened. */
  streams: Record<'visible' | 'hidden', Entry[]>;
  /** The Task's own copy of some of its visible files, which no agent can have changed. */
  visible(isWanted: (path: string) => boolean): Promise<Files>;
  /** Undefined if the Rollout asks for none. Rejects with a `Fault` if there should be one and is not. */
  judge(): Promise<Judge | undefined>;
}

export interface GradingTools {
  sandbox: Sandbox;
  /** When grading is given up. */
  deadlineMs: number;
  /** Appends a line to the stored log, which may be shown to the agent afterwards. */
  log: (line: string) => void;
}

export interface Listed {
  path: string;
  modifiedMs: number;
}

/** Lists the regular files with one of these extensions, at or below some paths of `/workspace`. */
export type List = (paths: readonly string[], extensions: readonly string[]) => Promise<Listed[]>;

/** The paths under `/workspace` that belong to the submission, or how to find them once the agent is gone. */
export type Collects = readonly string[] | ((list: List) => Promise<readonly string[]>);

export interface Grading {
  /** Without it, `freeze` gives the whole submission, and grading does not wait for the agent's processes to end. */
  collects?: Collects;
  /** Whether the text given at submit belongs to the submission, as `ANSWER_FILE`. */
  takesAnswer?: boolean;
  /** What is staged in `/workspace` besides the visible files. */
  extras?: readonly Entry[];
  /** For a Task that has a judge: the model, or `NO_JUDGE`. */
  judge?: string;
  /**
   * For a grader that holds the agent's work itself. It takes no more actions afterwards, and never
   * rejects. Actions still on their way count only if the agent submitted in time.
   */
  freeze?(ending: { inTime: boolean }): Promise<{ submission: Files; events: Buffer }>;
  /** Resolves for every submission, however bad. A rejection, other than `NoVerdict`, is a fault and gives no reward. */
  grade(submission: Files, tools: GradingTools): Promise<Verdict>;
}

export interface Grader {
  /** What an Environment must have for this grader's Tasks. */
  needs: readonly (Capability | 'sandbox' | 'script')[];
  /** What `grader.options` may say. Editors get it, and `rollyard sync` finds the line of a mistake by it. */
  optionsSchema: z.ZodType;
  /** Throws for any other mistake that shows without running the Task's code. `rollyard sync` calls it. */
  vet?(material: Material): void;
  /** Runs once, in each pod that meets the needs, when its endpoints answer. It takes the slow parts out of `setup`. */
  warmUp?(): void | Promise<void>;
  /** Runs while a client waits for Ready. Throws a `Fault` if the Task cannot be graded. */
  setup(episode: Episode, tools: SetupTools): Grading | Promise<Grading>;
}

/** Whether they are loaded into memory. A check script's may be too large, and are streamed to its sandbox. */
export function holdsHiddenFiles(grader: Grader | undefined): boolean {
  return !grader?.needs.includes('script');
}
