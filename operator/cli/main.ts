#!/usr/bin/env node
import { messageOf } from '../api/http.ts';
import { program } from './program.ts';

// `rollyard logs NAME | head` is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program().parseAsync();
} catch (error) {
  console.error(`rollyard: ${messageOf(error)}`);
  process.exitCode = 1;
}
