import { Readable, type Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import ssh2, { type Client, type ClientChannel, type ExecOptions } from 'ssh2';
import { archive, type Entry } from '../../api/archive.ts';
import { AGENT_USER } from '../../api/gateway.ts';

/** As in OpenSSH, for a command that was killed or cut off. */
const NO_EXIT_CODE = 255;

/** The end of a traceback says the most. */
const MAX_ERROR_LENGTH = 800;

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
        // The quickest. Between a user and the gateway, the tunnel has its own TLS or ssh.
        algorithms: { kex: ['curve25519-sha256'], compress: ['none'] },
      });
  });
}

export function exec(client: Client, command: string, options: ExecOptions = {}): Promise<ClientChannel> {
  return promisify<string, ExecOptions, ClientChannel>(client.exec.bind(client))(command, options);
}

/** Resolves once the command has ended and its standard output has been read, with its code if it gave one. */
function endOf(channel: ClientChannel): Promise<number | undefined> {
  return new Promise((resolve) =>
    channel.once('close', (code?: number | null) => resolve(code ?? undefined)),
  );
}

export async function exitCodeOf(channel: ClientChannel): Promise<number> {
  return (await endOf(channel)) ?? NO_EXIT_CODE;
}

/** Runs a command that must succeed. `what` names it in an error. */
export async function runInWorkspace(
  client: Client,
  what: string,
  command: string,
  input: Readable = Readable.from([]),
): Promise<void> {
  const channel = await exec(client, command);
  const unreadable = new Promise<never>((_resolve, reject) => input.on('error', reject));
  input.pipe(channel).resume();
  const [code, errors] = await Promise.race([
    Promise.all([endOf(channel), text(channel.stderr)]),
    unreadable,
  ]);
  if (code === undefined) throw new Error(`${what} was cut off.`);
  if (code !== 0) throw new CommandFailed(`${what} failed: ${errors.trim().slice(-MAX_ERROR_LENGTH)}`);
}

export function copyToWorkspace(client: Client, entries: Iterable<Entry>): Promise<void> {
  return runInWorkspace(client, 'Copying files to /workspace', 'tar -x -f - -C /workspace', archive(entries));
}
