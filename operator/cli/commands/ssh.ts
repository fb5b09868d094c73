import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import type { Client, ClientChannel, PseudoTtyOptions } from 'ssh2';
import { exec, exitCodeOf, logIn } from '../../tools/ssh/connection.ts';
import { reportWaits } from '../output.ts';
import type { Session } from '../session.ts';

const { stdin, stdout, stderr } = process;

export async function ssh(
  session: Session,
  name: string,
  words: string[],
  flags: { tty?: boolean },
): Promise<void> {
  const { metadata } = await session.rollouts.started(await session.rollouts.get(name), reportWaits());
  const client = await logIn(await (await session.gateway()).tunnel(metadata, 'ssh'));

  let isCut = false;
  client.on('close', () => (isCut = true));

  const wantsTerminal = flags.tty ?? (words.length === 0 && stdin.isTTY);
  const pty = wantsTerminal ? { term: process.env.TERM, rows: stdout.rows, cols: stdout.columns } : undefined;
  const channel = await (words.length > 0 ? exec(client, words.join(' '), { pty }) : shell(client, pty));
  if (pty && stdin.isTTY) {
    stdin.setRawMode(true);
    stdout.on('resize', () => channel.setWindow(stdout.rows, stdout.columns, 0, 0));
  }

  // A command may end without reading all of its input.
  stdin.pipe(channel.on('error', () => {})).pipe(stdout);
  channel.stderr.pipe(stderr);
  [process.exitCode] = await Promise.all([exitCodeOf(channel), finished(channel.stderr)]);
  if (isCut)
    console.error(
      `\rrollyard: The connection to ${name} closed. It is ${(await session.rollouts.get(name)).status.phase}.`,
    );
  stdin.destroy();
  client.end();
}

function shell(client: Client, pty: PseudoTtyOptions | undefined): Promise<ClientChannel> {
  return promisify<PseudoTtyOptions | false, ClientChannel>(client.shell.bind(client))(pty ?? false);
}
