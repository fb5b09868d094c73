#!/usr/bin/env node
import { program } from './program.ts';

// Node's notes on its own experimental features are of no use to our users.
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') console.error(`${warning.name}: ${warning.message}`);
});

async function fail(error: unknown): Promise<void> {
  (await import('./exit.ts')).fail(error);
}

const abort = (error: unknown): void => void fail(error).then(() => process.exit());
process.on('uncaughtException', abort);
// `console` would swallow this one.
process.stdout.on('error', abort);

await program().parseAsync().catch(fail);
