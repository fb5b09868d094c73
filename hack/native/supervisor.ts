// Runs in the node: starts its daemons in order, and restarts any that exits.
import { spawn } from 'node:child_process';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { succeeds } from '../lib/run.ts';
import { waitUntil } from '../lib/wait.ts';
import { kubeconfigOf } from './credentials.ts';
import { apiClients, foundation, type Daemon } from './daemons.ts';
import { LOGS } from './layout.ts';

const RESTART_DELAY_MS = 1_000;

function keepRunning({ name, command: [program = '', ...words] }: Daemon): void {
  const log = openSync(join(LOGS, `${name}.log`), 'w');
  const start = (): void => {
    spawn(program, words, { stdio: ['ignore', log, log] }).on('exit', (code, signal) => {
      console.error(`${name} exited with ${signal ?? code}`);
      setTimeout(start, RESTART_DELAY_MS);
    });
  };
  start();
}

foundation(Number(process.argv[2])).forEach(keepRunning);
await waitUntil('the API server is ready', () =>
  succeeds(['kubectl', `--kubeconfig=${kubeconfigOf('kubelet')}`, 'get', '--raw=/readyz']),
);
apiClients().forEach(keepRunning);
