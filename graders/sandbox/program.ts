import { SANDBOX_SOCKET } from '../../operator/api/sidecar.ts';
import { serve, type Handler } from './server.ts';

/** Process 1 of `sandbox`, the only container that executes or parses a submission. Its argument may name another socket. */
export async function runSandbox(handlers: readonly Handler[]): Promise<never> {
  // Process 1 ignores a signal that it has no handler for.
  process.on('SIGTERM', () => process.exit(0));
  await serve(process.argv[2] ?? SANDBOX_SOCKET, handlers);
  process.exit(0);
}
