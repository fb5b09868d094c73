import { join } from 'node:path';
import { execa, type Options } from 'execa';
import { LOCAL, ROOT } from './paths.ts';

export type Command = readonly string[];
type RunOptions = Pick<Options, 'input' | 'cwd' | 'timeout'>;

/** Sources `.local/env` first, so that no command can reach the caller's own cluster. */
function withLocalEnv(command: Command): [string, string[]] {
  return ['sh', ['-c', '. "$0" && exec "$@"', join(LOCAL, 'env'), ...command]];
}

/** Returns the command's output, or throws an error that includes it. */
export async function run(command: Command, options: RunOptions = {}): Promise<string> {
  const stdin = options.input === undefined ? 'ignore' : 'pipe';
  const result = await execa(...withLocalEnv(command), {
    cwd: ROOT,
    stdin,
    all: true,
    reject: false,
    ...options,
  });
  if (result.failed) throw new Error(`${command.join(' ')} failed:\n${result.all}`);
  return result.stdout;
}

export function succeeds(command: Command, options?: RunOptions): Promise<boolean> {
  return run(command, options).then(
    () => true,
    () => false,
  );
}

/** The path of a program, or an empty string if it is not installed. */
export function locate(program: string): Promise<string> {
  return run(['sh', '-c', 'command -v "$0" || true', program]);
}

/** Runs a command on the caller's terminal, and returns its exit code. */
export async function runAttached(command: Command): Promise<number> {
  const { exitCode } = await execa(...withLocalEnv(command), { stdio: 'inherit', reject: false });
  return exitCode ?? 1;
}
