// Process 1 of `sandbox`, the only container that executes or parses a submission.
import { verilogHandlers } from '../verilog/sandbox/handlers.ts';
import { serve } from './server.ts';

// Process 1 ignores a signal that it has no handler for.
process.on('SIGTERM', () => process.exit(0));

await serve('/run/rollyard/sandbox/socket', [...verilogHandlers]);
process.exit(0);
