// The two containers of a check script: `sandbox`, where it runs, and `arena`, where the code under test does.
import type { Entry } from '../../operator/api/archive.ts';

export interface ScriptRun {
  ending: { exitCode: number } | 'timedOut' | 'arenaBroken';
  /** The start of its standard output and errors. */
  output: string;
  verdict: string;
}

export interface Rooms {
  readonly connected: boolean;
  /** Writes below `MOUNTS.check` or `MOUNTS.submission`. Only the sidecar can, so no link is in the way. */
  write(folder: string, entries: Iterable<Entry>): Promise<void>;
  remove(folder: string, paths: Iterable<string>): Promise<void>;
  /** Runs a command with a fresh arena. No process of either container outlasts it. */
  run(command: string, seconds: number, variables: Record<string, string>): Promise<ScriptRun>;
}
