import { finished } from 'node:stream/promises';
import type { Client } from 'ssh2';
import { exec, exitCodeOf } from '../../operator/tools/ssh/connection.ts';

/** Runs a command over ssh, and leaves judging its exit code to the test. A connection that is cut gives 255. */
export async function runOver(client: Client, command: string, input = '') {
  // A command can kill its sshd before that has said that it started.
  const channel = await exec(client, command).catch(() => undefined);
  if (!channel) return { exitCode: 255, stdout: '', stderr: 'No session was opened.' };
  const [out, errors]: [Buffer[], Buffer[]] = [[], []];
  channel.on('data', (chunk: Buffer) => out.push(chunk)).stderr.on('data', (chunk) => errors.push(chunk));
  channel.on('error', () => {}).end(input);
  const [exitCode] = await Promise.all([exitCodeOf(channel), finished(channel.stderr)]);
  return { exitCode, stdout: String(Buffer.concat(out)), stderr: String(Buffer.concat(errors)) };
}
