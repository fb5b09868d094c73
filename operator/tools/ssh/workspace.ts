import type { Client, ClientChannel } from 'ssh2';
import { KiB } from '../../api/limits.ts';
import { Link, type Dial, type Line } from '../link.ts';
import { exec, logIn } from './connection.ts';

/** For standard error, and for whatever the agent's start-up files print. */
const SPARE_BYTES = 16 * KiB;
/** A script's own output starts after this. */
export const OUTPUT_MARK = '<rollyard>';

export interface Script {
  /** Bash, run in /workspace. Its standard input stays open for as long as its caller waits. */
  source: string;
  args: (string | number)[];
  input?: Buffer;
  /** A script bounds its own output. This is for a pod that has been tampered with. */
  maxBytes: number;
  limitMs: number;
}

export interface Outcome {
  code: number;
  output: Buffer;
  errors: string;
}

export function quoted(word: string | number): string {
  return `'${String(word).replaceAll("'", String.raw`'\''`)}'`;
}

/** Runs scripts in a Rollout's pod, all over one connection. */
export class Workspace {
  readonly #link: Link<Client>;

  constructor(dial: Dial) {
    this.#link = sshLink(dial);
  }

  run(script: Script, signal: AbortSignal): Promise<Outcome> {
    const { source, args, limitMs } = script;
    const command = `printf '${OUTPUT_MARK}'; cd /workspace; set -- ${args.map(quoted).join(' ')}\n${source}`;
    return this.#link.use(signal, limitMs, async (client) => {
      const channel = await exec(client, command);
      const close = (): void => channel.close();
      signal.addEventListener('abort', close);
      try {
        signal.throwIfAborted();
        return await outcomeOf(channel, script);
      } finally {
        signal.removeEventListener('abort', close);
        close();
      }
    });
  }

  close(): void {
    this.#link.close();
  }
}

export function sshLink(dial: Dial, maxBytesPerCall?: number): Link<Client> {
  return new Link(dial, (line) => connect(line, maxBytesPerCall));
}

async function connect(line: Line, maxBytesPerCall?: number): Promise<Client> {
  const tunnel = await line.dial();
  const loggingIn = logIn(tunnel);
  line.watch(tunnel, maxBytesPerCall);
  return (await loggingIn).on('error', () => line.hangUp('The ssh connection failed.'));
}

async function outcomeOf(channel: ClientChannel, { input, maxBytes }: Script): Promise<Outcome> {
  const [output, errors]: [Buffer[], Buffer[]] = [[], []];
  let room = maxBytes + SPARE_BYTES;
  const code = await new Promise<number>((resolve, reject) => {
    const keepIn = (chunks: Buffer[]) => (chunk: Buffer) => {
      room -= chunk.length;
      if (room >= 0) chunks.push(chunk);
      else reject(new Error('The shell printed too much of its own. Check its start-up files.'));
    };
    channel.on('error', reject).on('data', keepIn(output));
    channel.stderr.on('error', reject).on('data', keepIn(errors));
    if (input?.length) channel.write(input);
    channel.once('close', (status?: number | null) =>
      typeof status === 'number' ? resolve(status) : reject(new Error('The shell was killed.')),
    );
  });
  const printed = Buffer.concat(output);
  const complaint = Buffer.concat(errors).toString().trim();
  const start = printed.indexOf(OUTPUT_MARK);
  if (start < 0) throw new Error(`The shell did not start. ${complaint}`);
  return { code, output: printed.subarray(start + OUTPUT_MARK.length), errors: complaint };
}
