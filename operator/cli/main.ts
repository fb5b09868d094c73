#!/usr/bin/env node
import { program } from './program.ts';

// Node's notes on its own experimental features are of no use to our users.
process.removeAllListeners('warning').on('warning', (warning) => {
  if (warning.name !== 'ExperimentalWarning') console.error(`${warning.name}: ${warning.message}`);
});

const exits = (): Promise<typeof import('./exit.ts')> => import('./exit.ts');
const abort = (error: Error): void => void exits().then((ways) => ways.abort(error));
process.on('uncaughtException', abort);
// `console` would swallow this one.
process.stdout.on('error', abort);

try {
  await program().parseAsync();
} catch (error) {
  (await exits()).fail(error);
}
