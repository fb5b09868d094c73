// A pod's files, streamed whole for a program to use. A model's tools are in operator/tools.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import type { ClientChannel } from 'ssh2';
import { HttpError } from '../api/http.ts';
import { KiB } from '../api/limits.ts';
import { inWorkspace, REGULAR_ONLY } from '../tools/ssh/files.ts';
import { quoted, OUTPUT_MARK } from '../tools/ssh/workspace.ts';
import { exitOf, keep, kill } from './channel.ts';
import type { Commands } from './commands.ts';

const MAX_NOISE_BYTES = 64 * KiB;
/** What the scripts below exit with when there is nothing to read. */
const NO_SUCH_FILE = 44;

export class Files {
  readonly #commands: Commands;

  constructor(commands: Commands) {
    this.#commands = commands;
  }

  /** Rejects if the file cannot be opened. If it cannot be read to its end, the stream fails. */
  async read(path: string, signal?: AbortSignal): Promise<Readable> {
    const script = `[[ -e $1 ]] || exit ${NO_SUCH_FILE}; exec <"$1" || exit; printf '${OUTPUT_MARK}'; cat`;
    const channel = await this.#commands.open(onFile(path, script), signal);
    signal?.addEventListener('abort', () => kill(channel));
    const success = succeeds(channel, path);
    success.catch(() => {});

    // The agent's start-up files may print before the script does.
    const chunks: AsyncIterator<Buffer> = channel.iterator({ destroyOnReturn: false });
    let head = Buffer.alloc(0);
    while (!head.includes(OUTPUT_MARK)) {
      const next = await chunks.next();
      if (next.done) await success;
      if (next.done || head.length > MAX_NOISE_BYTES) {
        kill(channel);
        throw new HttpError(422, 'The shell did not start. Check its start-up files.');
      }
      head = Buffer.concat([head, next.value]);
    }

    async function* content(): AsyncGenerator<Buffer> {
      yield head.subarray(head.indexOf(OUTPUT_MARK) + OUTPUT_MARK.length);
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
    const channel = await this.#commands.open(onFile(path, `mkdir -p -- "\${1%/*}/" && cat >${draft}`));
    content.pipe(channel).resume();
    try {
      await Promise.all([succeeds(channel, path), arrived]);
      const replace = `[[ -x $1 ]] && chmod +x ${draft}; mv -f -- ${draft} "$1"`;
      await succeeds((await this.#commands.open(onFile(path, replace))).resume(), path);
    } catch (error) {
      kill(channel);
      // A sender that is still at it would miss the refusal.
      content.unpipe(channel).resume();
      await this.#commands.exec(onFile(path, `rm -f ${draft}`)).catch(() => {});
      throw error;
    }
  }
}

function onFile(path: string, script: string): string {
  return `set -- ${quoted(inWorkspace(path))}\n${REGULAR_ONLY}\n${script}`;
}

async function succeeds(channel: ClientChannel, path: string): Promise<void> {
  const complaint = keep(channel.stderr, KiB);
  const code = await exitOf(channel);
  if (code === NO_SUCH_FILE) throw new HttpError(404, `There is no file ${inWorkspace(path)}.`);
  if (code !== 0) throw new HttpError(422, complaint.text().trim());
}
