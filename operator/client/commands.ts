// Commands and files for a program to use, all over one ssh connection. A model's tools are in operator/tools.
import { constants } from 'node:os';
import { Readable } from 'node:stream';
import type { ClientChannel } from 'ssh2';
import { HttpError, messageOf } from '../api/http.ts';
import { KiB, MiB } from '../api/limits.ts';
import type { Dial } from '../tools/link.ts';
import { inWorkspace, REGULAR_ONLY } from '../tools/ssh/files.ts';
import { quoted, sshLink } from '../tools/ssh/workspace.ts';
import { exec } from './shell.ts';

const OPEN_MS = 30_000;
const DEFAULT_SECONDS = 120;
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

  async exec(command: string, options: ExecOptions = {}): Promise<ExecResult> {
    const { stdin = '', timeoutSeconds = DEFAULT_SECONDS, maxBytes = 64 * MiB, signal } = options;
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
    const timer = setTimeout(giveUp, timeoutSeconds * 1000);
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
  async read(path: string): Promise<Readable> {
    const channel = await this.#open(onFile(path, `[[ -e $1 ]] || exit ${NO_SUCH_FILE}; cat -- "$1"`));
    const success = succeeds(channel, path);
    success.catch(() => {});
    const chunks: AsyncIterator<Buffer> = channel.iterator({ destroyOnReturn: false });
    const first = await chunks.next();
    if (first.done) await success;

    async function* content(): AsyncGenerator<Buffer> {
      for (let next = first; !next.done; next = await chunks.next()) yield next.value;
      await success;
    }
    return Readable.from(content(), { objectMode: false }).once('close', () => kill(channel));
  }

  /** The file changes only once all of its content has arrived. */
  async write(path: string, content: Readable): Promise<void> {
    const draft = `"\${1%/*}/.rollyard-${crypto.randomUUID()}"`;
    const channel = await this.#open(onFile(path, `mkdir -p -- "\${1%/*}/" && cat >${draft}`));
    const cutShort = new Promise<never>((_resolve, reject) => content.once('error', reject));
    content.pipe(channel).resume();
    try {
      await Promise.race([succeeds(channel, path), cutShort]);
      // Unlike a rename, this keeps the mode of a file that is there.
      await succeeds((await this.#open(onFile(path, `cat ${draft} >"$1" && rm ${draft}`))).resume(), path);
    } catch (error) {
      kill(channel);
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
      else if (signal) resolve(128 + (constants.signals[signal] ?? 0));
      else reject(new HttpError(409, 'The connection to the pod closed before the command ended.'));
    }),
  );
}

async function succeeds(channel: ClientChannel, path: string): Promise<void> {
  const complaint = keep(channel.stderr, KiB);
  const code = await exitOf(channel);
  if (code === NO_SUCH_FILE) throw new HttpError(404, `There is no file ${inWorkspace(path)}.`);
  if (code !== 0) throw new HttpError(422, complaint.text().trim());
}
