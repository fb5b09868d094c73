// Forking Node takes as long as simulating a small design. So shells are forked ahead, and each becomes a program when told.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';

/** One to compile, and one to simulate. */
const SPARES = 2;
const IDLE_MS = 100;

/** Its input is a list of words, each ending in a NUL, so nothing is ever quoted or expanded. */
const SCRIPT = 'mapfile -d "" words; set -- "${words[@]}"; (($#)) || exit';

export interface Shell {
  child: ChildProcessWithoutNullStreams;
  /** Rejects if it could not be started. */
  closed: Promise<unknown>;
}

/** Shells that run one script, each in a process group of its own, once they are given its arguments. */
export class Shells {
  readonly #script: string;
  #spares: Shell[] = [];
  #refill: NodeJS.Timeout | undefined;

  constructor(script: string) {
    this.#script = `${SCRIPT}\n${script}`;
  }

  /** From now on, whenever none has been needed for a moment. */
  keepSpares(): void {
    this.#refill = setTimeout(() => {
      while (this.#spares.length < SPARES) this.#spares.push(this.#fork());
    }, IDLE_MS);
  }

  run(words: readonly string[]): Shell {
    this.#refill?.refresh();
    // One that was lost while it waited must not pass for a program that failed.
    this.#spares = this.#spares.filter(({ child }) => child.exitCode === null && child.signalCode === null);
    const shell = this.#spares.shift() ?? this.#fork();
    shell.child.stdin?.end(words.map((word) => `${word}\0`).join(''));
    return shell;
  }

  #fork(): Shell {
    const child = spawn('bash', ['--norc', '-c', this.#script], {
      env: { PATH: process.env['PATH'] },
      detached: true,
    });
    const closed = once(child, 'close');
    closed.catch(() => {});
    child.stdin?.on('error', () => {});
    return { child, closed };
  }
}
