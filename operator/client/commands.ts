// Commands and files for a program to use, all over one ssh connection. A model's tools are in operator/tools.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ClientChannel } from 'ssh2';
import { HttpError, messageOf } from '../api/http.ts';
import { KiB, MiB } from '../api/limits.ts';
import type { Dial } from '../tools/link.ts';
import { inWorkspace, REGULAR_ONLY } from '../tools/ssh/files.ts';
import { quoted, sshLink, START } from '../tools/ssh/workspace.ts';
import { exec } from '../tools/ssh/connection.ts';

const OPEN_MS = 30_000;
const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 24 * 3600;
/** Linux allows one argument 128 KiB. */
const MAX_COMMAND_BYTES = 100 * KiB;
const MAX_NOISE_BYTES = 64 * KiB;
/** What the scripts below exit with when there is nothing to read. */
const NO_SUCH_FILE = 44;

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
    const channel = await this.#open(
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

  /** Rejects if the file cannot be opened. If it cannot be read to its end, the stream fails. */
  async read(path: string, signal?: AbortSignal): Promise<Readable> {
    const script = `[[ -e $1 ]] || exit ${NO_SUCH_FILE}; exec <"$1" || exit; printf '${START}'; cat`;
    const channel = await this.#open(onFile(path, script), signal);
    signal?.addEventListener('abort', () => kill(channel));
    const success = succeeds(channel, path);
    success.catch(() => {});

    // The agent's start-up files may print before the script does.
    const chunks: AsyncIterator<Buffer> = channel.iterator({ destroyOnReturn: false });
    let head = Buffer.alloc(0);
    while (!head.includes(START)) {
      const next = await chunks.next();
      if (next.done) await success;
      if (next.done || head.length > MAX_NOISE_BYTES) {
        kill(channel);
        throw new HttpError(422, 'The shell did not start. Check its start-up files.');
      }
      head = Buffer.concat([head, next.value]);
    }

    async function* content(): AsyncGenerator<Buffer> {
      yield head.subarray(head.indexOf(START) + START.length);
      yield* { [Symbol.asyncIterator]: () => chunks };
      await success;
    }
    return Readable.from(content(), { objectMode: false }).once('close', () => kill(channel));
  }

  /** The file changes only once all of its content has arrived. */
  async write(path: string, content: Readable): Promise<void> {
    const arrived = finished(content);
    arrived.catch(() => {});
    const draft = `"\${1%/*}/.rollyard-${crypto.randomUUID()}"`;
    const channel = await this.#open(onFile(path, `mkdir -p -- "\${1%/*}/" && cat >${draft}`));
    content.pipe(channel).resume();
    try {
      await Promise.all([succeeds(channel, path), arrived]);
      const replace = `[[ -x $1 ]] && chmod +x ${draft}; mv -f -- ${draft} "$1"`;
      await succeeds((await this.#open(onFile(path, replace))).resume(), path);
    } catch (error) {
      kill(channel);
      // A sender that is still at it would miss the refusal.
      content.unpipe(channel).resume();
      await this.exec(onFile(path, `rm -f ${draft}`)).catch(() => {});
      throw error;
    }
  }

  close(): void {
    this.#link.close();
  }

  async #open(command: string, signal = new AbortController().signal): Promise<ClientChannel> {
    const channel = await this.#link.use(signal, OPEN_MS, (client) =>
      exec(client, command).catch((error: unknown) => {
        throw new HttpError(429, `The pod takes no more commands at the moment: ${messageOf(error)}`);
      }),
    );
    // A command may end without reading all of its input.
    return channel.on('error', () => {});
  }
}

function onFile(path: string, script: string): string {
  return `set -- ${quoted(inWorkspace(path))}\n${REGULAR_ONLY}\n${script}`;
}

function keep(stream: Readable, maxBytes: number): { readonly isCut: boolean; text(): string } {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    if (bytes < maxBytes) chunks.push(chunk);
    bytes += chunk.length;
  });
  return {
    get isCut() {
      return bytes > maxBytes;
    },
    text: () => Buffer.concat(chunks).toString('utf8', 0, maxBytes),
  };
}

function kill(channel: ClientChannel): void {
  channel.signal('KILL');
  channel.resume().close();
}

/** A lost connection must not pass for an exit code. */
function exitOf(channel: ClientChannel): Promise<number> {
  return new Promise((resolve, reject) =>
    channel.once('close', (code?: number | null, signal?: NodeJS.Signals) => {
      if (typeof code === 'number') resolve(code);
      else if (signal) resolve(128 + signalNumber(signal));
      else reject(new HttpError(409, 'The connection to the pod closed before the command ended.'));
    }),
  );
}

/** As the pod's Linux numbers those that ssh can name. This machine may number them differently. */
function signalNumber(signal: string): number {
  const names = 'HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM'.split(' ');
  return names.indexOf(signal.replace(/^SIG/, '')) + 1;
}

async function succeeds(channel: ClientChannel, path: string): Promise<void> {
  const complaint = keep(channel.stderr, KiB);
  const code = await exitOf(channel);
  if (code === NO_SUCH_FILE) throw new HttpError(404, `There is no file ${inWorkspace(path)}.`);
  if (code !== 0) throw new HttpError(422, complaint.text().trim());
}
