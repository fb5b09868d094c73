import type { Duplex, Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import ssh2, { type Client, type ClientChannel, type ExecOptions } from 'ssh2';
import { archive, type Entry } from '../api/archive.ts';
import { AGENT_USER } from '../api/gateway.ts';

/** As in OpenSSH, for a command that was killed or cut off. */
export const NO_EXIT_CODE = 255;

export class CommandFailed extends Error {}

/**
 * Logs in to a pod's OpenSSH. The tunnel already vouches for both ends, so there is no host key to
 * check and no credential to give. `onReady` runs before any later message is read.
 */
export function logIn(tunnel: Duplex, onReady?: (client: Client) => void): Promise<Client> {
  return new Promise((resolve, reject) => {
    const client = new ssh2.Client();
    client
      .on('error', reject)
      .on('close', () => reject(new Error("The connection to the Rollout's ssh server closed.")))
      .on('ready', () => {
        onReady?.(client);
        resolve(client);
      })
      .connect({
        sock: tunnel,
        username: AGENT_USER,
        authHandler: ['none'],
        algorithms: { compress: ['none'] },
      });
  });
}

export function exec(client: Client, command: string, options: ExecOptions = {}): Promise<ClientChannel> {
  return promisify<string, ExecOptions, ClientChannel>(client.exec.bind(client))(command, options);
}

/** Resolves once the command has ended and its standard output has been read. */
export function exitCodeOf(channel: ClientChannel): Promise<number> {
  return new Promise((resolve) =>
    channel.once('close', (code?: number | null) => resolve(code ?? NO_EXIT_CODE)),
  );
}

export async function copyToWorkspace(client: Client, entries: Iterable<Entry>): Promise<void> {
  const channel = await exec(client, 'tar -x -f - -C /workspace');
  const input: Readable = archive(entries);
  const unreadable = new Promise<never>((_resolve, reject) => input.on('error', reject));
  input.pipe(channel).resume();
  const [code, errors] = await Promise.race([
    Promise.all([exitCodeOf(channel), text(channel.stderr)]),
    unreadable,
  ]);
  if (code === NO_EXIT_CODE) throw new Error('The connection closed while files were being copied.');
  if (code !== 0) throw new CommandFailed(`The files could not be copied to /workspace: ${errors.trim()}`);
}
