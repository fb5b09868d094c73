// Commands for a program to run, all over one ssh connection. A model's tools are in operator/tools.
import type { ClientChannel } from 'ssh2';
import { messageOf } from '../api/errors.ts';
import { HttpError } from '../api/http.ts';
import { KiB, MiB } from '../api/limits.ts';
import type { Dial } from '../tools/link.ts';
import { exec } from '../tools/ssh/connection.ts';
import { sshLink } from '../tools/ssh/workspace.ts';
import { exitOf, keep, kill } from './channel.ts';

const OPEN_MS = 30_000;
const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 24 * 3600;
/** Linux allows one argument 128 KiB. */
const MAX_COMMAND_BYTES = 100 * KiB;

export interface ExecOptions {
  stdin?: string | Uint8Array;
  /** The command's process group is killed after this long: 120 by default. */
  timeoutSeconds?: number;
  /** Of each output, past which the rest is dropped: 64 MiB by default. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface ExecResult {
  /** Null if the command timed out. As in a shell, 128 and more stand for a signal. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
  truncated: boolean;
}

export class Commands {
  readonly #link: ReturnType<typeof sshLink>;

  constructor(dial: Dial) {
    this.#link = sshLink(dial, Infinity);
  }

  /** Ahead of the first use, which would otherwise do it. */
  connect(): Promise<void> {
    return this.#link.use(new AbortController().signal, OPEN_MS, async () => {});
  }

  async exec(command: string, options: ExecOptions = {}): Promise<ExecResult> {
    const { stdin = '', timeoutSeconds = DEFAULT_SECONDS, maxBytes = 64 * MiB, signal } = options;
    if (Buffer.byteLength(command) > MAX_COMMAND_BYTES || command.includes('\0'))
      throw new HttpError(
        400,
        'A command may take up to 100 KiB, with no NUL. Send more as its input, or as a file.',
      );
    // ssh2 sends no signal once it has ended a command's input, so the pod ends it instead.
    const length = Buffer.byteLength(stdin);
    const channel = await this.open(
      `exec <${length > 0 ? ` <(head -c ${length})` : '/dev/null'}; ${command}`,
      signal,
    );
    const [stdout, stderr] = [keep(channel, maxBytes), keep(channel.stderr, maxBytes)];
    if (length > 0) channel.write(stdin);

    const ending = Promise.withResolvers<number | null>();
    const giveUp = (): void => {
      kill(channel);
      ending.resolve(null);
    };
    const timer = setTimeout(giveUp, Math.min(timeoutSeconds, MAX_SECONDS) * 1000);
    signal?.addEventListener('abort', giveUp);
    exitOf(channel).then(ending.resolve, ending.reject);
    try {
      const exitCode = await ending.promise;
      signal?.throwIfAborted();
      const truncated = stdout.isCut || stderr.isCut;
      return {
        exitCode,
        stdout: stdout.text(),
        stderr: stderr.text(),
        timedOut: exitCode === null,
        truncated,
      };
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', giveUp);
    }
  }

  /** @internal Starts a command, which the caller must see to its end or kill. */
  open(command: string, signal = new AbortController().signal): Promise<ClientChannel> {
    return this.#link.use(signal, OPEN_MS, async (client) => {
      const channel = await exec(client, command).catch((error: unknown) => {
        throw new HttpError(429, `The pod takes no more commands at the moment: ${messageOf(error)}`);
      });
      // A command may end without reading all of its input.
      channel.on('error', () => {});
      // The caller has gone while the command was starting, so nobody else would stop it.
      if (signal.aborted) kill(channel);
      return channel;
    });
  }

  close(): void {
    this.#link.close();
  }
}
