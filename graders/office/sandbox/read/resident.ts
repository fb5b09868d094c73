import type { ChildProcess } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MAX_IDLE_BYTES, MAX_MEMORY_BYTES, MAX_OWN_SECONDS, START_LIMIT_MS } from './limits.ts';
import { usage } from './processes.ts';
import { Unreadable } from './unreadable.ts';

const WATCH_EVERY_MS = 20;

interface Instance {
  child: ChildProcess;
  /** Its own, and removed when it ends. */
  folder: string;
}

export interface Allowance {
  /** What is left to spend on a core or asleep. Each run takes its part. Past these, the file is to blame. */
  ownSeconds: number;
  /** On the clock of `performance.now()`. Past it, the node is to blame. */
  deadline: number;
}

/** Resolves once the program is ready. It is to be killed when `life` aborts. */
type Start = (folder: string, life: AbortSignal) => Promise<ChildProcess>;

/** A program that is kept running between files, and replaced when one has harmed it. */
export class Resident {
  readonly #name: string;
  readonly #start: Start;
  #current?: { instance: Promise<Instance>; life: AbortController };

  constructor(name: string, start: Start) {
    this.#name = name;
    this.#start = start;
    process.once('exit', () => this.#current?.life.abort());
  }

  start(): Promise<Instance> {
    if (!this.#current || this.#current.life.signal.aborted) {
      const life = new AbortController();
      this.#current = { instance: this.#launch(life), life };
    }
    return this.#current.instance;
  }

  async stop(): Promise<void> {
    this.#current?.life.abort();
    await this.#current?.instance.catch(() => {});
  }

  /** Has the program work on a file. If it dies or passes a limit of its own meanwhile, the file is to blame. */
  async run<T>(
    allowance: Allowance,
    work: (instance: Instance, done: AbortSignal) => Promise<T>,
  ): Promise<T> {
    // A start that was already under way may have been upset by the agent, such as by using up the pod's processes.
    const instance = await this.start().catch(() => this.start());
    const done = new AbortController();
    try {
      return await Promise.race([
        this.#watch(instance.child, allowance, done.signal),
        work(instance, done.signal),
      ]);
    } finally {
      done.abort();
      if ((usage(instance.child)?.memoryBytes ?? 0) > MAX_IDLE_BYTES) await this.stop();
    }
  }

  async #launch(life: AbortController): Promise<Instance> {
    const folder = mkdtempSync(join(tmpdir(), 'reader-'));
    const running = new AbortController();
    life.signal.addEventListener('abort', () => {
      // In this order, or the program would fill the folder again.
      running.abort();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    });
    const timer = setTimeout(() => life.abort(), START_LIMIT_MS);
    try {
      const child = await this.#start(folder, running.signal);
      child.once('exit', () => life.abort());
      child.unref();
      child.channel?.unref();
      return { child, folder };
    } catch (cause) {
      life.abort();
      throw new Error(`${this.#name} did not start: ${String(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }

  /** Resource limits would not do: they count a process's whole life, and address space that it never uses. */
  async #watch(child: ChildProcess, allowance: Allowance, done: AbortSignal): Promise<never> {
    const { ownSeconds, deadline } = allowance;
    const earlierCpuSeconds = usage(child)?.cpuSeconds ?? 0;
    let asleepSeconds = 0;
    const objection = (): Error | undefined => {
      const used = usage(child);
      if (!used) return new Unreadable(`${this.#name} crashed or ran out of memory on it`);
      if (used.memoryBytes > MAX_MEMORY_BYTES)
        return new Unreadable(`${this.#name} needs too much memory for it`);
      if (used.isAsleep) asleepSeconds += WATCH_EVERY_MS / 1000;
      const spent = used.cpuSeconds - earlierCpuSeconds + asleepSeconds;
      allowance.ownSeconds = ownSeconds - spent;
      if (spent > Math.min(ownSeconds, MAX_OWN_SECONDS))
        return new Unreadable(`${this.#name} takes too long over it`);
      if (performance.now() > deadline) return new Error(`The node is too busy for ${this.#name} to finish.`);
      return undefined;
    };
    for (;;) {
      await sleep(WATCH_EVERY_MS, undefined, { signal: done });
      const error = objection();
      if (!error) continue;
      this.#current?.life.abort();
      throw error;
    }
  }
}
