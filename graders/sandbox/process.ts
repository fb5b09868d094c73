import { KiB } from '../../operator/api/limits.ts';
import { Shells } from './shells.ts';

const MAX_OUTPUT_BYTES = 16 * KiB;

// The soft CPU limit sends SIGXCPU, which names the cause. The hard one cannot be ignored.
export const SHELLS = new Shells(`
cd -- "$1" && ulimit -c 0 -t "$(($2 + 1))" -v "$3" -f "$4" && ulimit -S -t "$2" || exit
[ "$5" = keep ] || exec &>/dev/null
shift 5
until [ "$1" = -- ]; do export "$1"; shift; done
exec "$@" </dev/null`);

export interface Limits {
  /** For each process. Unlike the wall clock, this does not run faster on a busy node. */
  cpuSeconds: number;
  /** For all processes together. It catches one that blocks. */
  wallMs: number;
  memoryBytes: number;
  fileBytes: number;
}

export interface Command {
  argv: readonly string[];
  cwd: string;
  /** Added to an environment that has only the shell's own variables, `PATH`, and `TMPDIR` set to `cwd`. */
  env?: Record<string, string>;
  limits: Limits;
  output: 'keep' | 'discard';
}

export interface Run {
  ending: 'succeeded' | 'failed' | 'timedOut';
  /** The start of stdout and stderr, mixed. */
  output: string;
}

/** Runs a program that a submission controls, and kills whatever it leaves in its process group. */
export async function runLimited({ argv, cwd, env, limits, output }: Command): Promise<Run> {
  const { cpuSeconds, memoryBytes, fileBytes } = limits;
  const variables = Object.entries({ TMPDIR: cwd, ...env }).map(([name, value]) => `${name}=${value}`);
  const { child, closed } = SHELLS.run([
    cwd,
    ...[cpuSeconds, memoryBytes / KiB, fileBytes / KiB].map(String),
    output,
    ...variables,
    '--',
    ...argv,
  ]);

  let kept = Buffer.alloc(0);
  const keep = (chunk: Buffer): void => {
    if (kept.length < MAX_OUTPUT_BYTES) kept = Buffer.concat([kept, chunk]).subarray(0, MAX_OUTPUT_BYTES);
  };
  child.stdout?.on('data', keep);
  child.stderr?.on('data', keep);

  let overdue = false;
  const timer = setTimeout(() => {
    overdue = true;
    killGroup(child.pid);
  }, limits.wallMs);
  child.once('exit', () => killGroup(child.pid));

  try {
    await closed;
  } finally {
    clearTimeout(timer);
  }
  if (overdue || child.signalCode === 'SIGXCPU') return { ending: 'timedOut', output: kept.toString() };
  return { ending: child.exitCode === 0 ? 'succeeded' : 'failed', output: kept.toString() };
}

export function killGroup(leader: number | undefined): void {
  try {
    if (leader !== undefined) process.kill(-leader, 'SIGKILL');
  } catch {
    // The group is already empty.
  }
}
