// The ways out, other than a command's own end.
import { constants } from 'node:os';
import { explain } from './explain.ts';
import { complain } from './output.ts';

/** As after SIGPIPE, for which Windows has no number. */
const BROKEN_PIPE_EXIT_CODE = 141;

/** With the code that a shell reports for a program which this signal has ended. */
export function exitAs(signal: NodeJS.Signals): never {
  process.exit(128 + constants.signals[signal]);
}

/** On Ctrl-C, or a signal to stop, tidies up and then exits. A second Ctrl-C does not wait. */
export function tidyOnInterrupt(tidy: () => Promise<unknown>): void {
  const interrupt = (signal: NodeJS.Signals): void => void tidy().finally(() => exitAs(signal));
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt).once('SIGHUP', interrupt);
}

/** One message and no stack, unless ROLLYARD_DEBUG asks for it. */
export function fail(error: unknown): void {
  if (process.env.ROLLYARD_DEBUG) console.error(error);
  else complain(explain(error));
  process.exitCode = 1;
}

/** For an error that no command can catch. */
export function abort(error: NodeJS.ErrnoException): never {
  // The reader has had enough, as with `rollyard logs NAME | head`.
  if (error.code === 'EPIPE') process.exit(BROKEN_PIPE_EXIT_CODE);
  fail(error);
  process.exit();
}
