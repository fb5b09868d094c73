import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { afterAll } from '@jest/globals';
import { connectSandbox, type Sandbox } from '../../graders/sandbox/client.ts';
import { folderWith } from './folders.ts';

/** A grader's real sandbox, in a process that a test file shares. It starts when asked for, and again if it has ended. */
export function sharedSandbox(grader: string, env?: NodeJS.ProcessEnv) {
  let shared: Sandbox | undefined;
  afterAll(() => shared?.close());

  return async () => {
    if (shared?.connected) return shared;
    const socket = join(folderWith(), 'socket');
    const argv = ['--disable-warning=ExperimentalWarning', `graders/${grader}/sandbox/main.ts`, socket];
    const child = spawn(process.execPath, argv, { env, stdio: ['ignore', 'ignore', 'inherit'] });
    child.unref();
    const died = new Promise<never>((_, reject) =>
      child.on('exit', () => reject(new Error('The sandbox ended.'))),
    );
    return (shared = await Promise.race([connectSandbox(socket), died]));
  };
}
