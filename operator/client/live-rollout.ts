import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { Browser, Page } from 'playwright-core';
import { isFinished, type Rollout } from '../api/rollout.ts';
import type { ToolDescription } from '../models/conversation.ts';
import { connectBrowser, currentPage } from '../tools/cdp/browser.ts';
import { describeTool } from '../tools/toolbox.ts';
import type { ExecOptions, ExecResult } from './commands.ts';
import { Endpoints, type ActResult } from './endpoints.ts';
import type { Gateway } from './gateway.ts';
import { gradeOf, type Grade } from './grade.ts';
import type { Rollouts } from './rollouts.ts';

/** A Rollout that has started. Disposing of it cancels it, unless it has been submitted. */
export class LiveRollout implements AsyncDisposable {
  readonly name: string;
  readonly prompt: string;
  readonly seed: number;
  /** @internal */
  readonly endpoints: Endpoints;
  readonly #rollouts: Rollouts;
  #object: Rollout;
  #browser: Promise<Browser> | undefined;

  /** @internal */
  constructor(rollout: Rollout, rollouts: Rollouts, gateway: Gateway) {
    this.name = rollout.metadata.name;
    this.prompt = rollout.status.prompt ?? '';
    this.seed = rollout.status.seed ?? 0;
    this.endpoints = new Endpoints(rollout, (capability) => gateway.tunnel(rollout.metadata, capability));
    this.#rollouts = rollouts;
    this.#object = rollout;
  }

  /** The Kubernetes object, as it was last seen. */
  get object(): Rollout {
    return this.#object;
  }

  /** The tools that a model gets here, with their JSON Schemas, for `act`. */
  get tools(): ToolDescription[] {
    return this.endpoints.tools.map(describeTool);
  }

  /** Runs a line of bash in /workspace. It resolves whatever the exit code. */
  async exec(command: string, options?: ExecOptions): Promise<ExecResult> {
    return this.endpoints.commands.exec(command, options);
  }

  /** A path is absolute, or relative to /workspace. */
  async readFile(path: string): Promise<Buffer> {
    return buffer(await this.endpoints.files.read(path));
  }

  /** Makes any folders that it needs. */
  async writeFile(path: string, content: string | Uint8Array | Readable): Promise<void> {
    await this.endpoints.files.write(path, content instanceof Readable ? content : Readable.from([content]));
  }

  /** The browser's newest tab, in Playwright. */
  async page(): Promise<Page> {
    const dial = this.endpoints.dialler('cdp');
    // Each call waits for the one before, so that calls at the same time share one connection.
    this.#browser = Promise.resolve(this.#browser)
      .catch(() => undefined)
      .then((known) => (known?.isConnected() ? known : connectBrowser(dial)));
    return currentPage(await this.#browser);
  }

  /** A PNG of the whole screen. */
  screenshot(): Promise<Buffer> {
    return this.endpoints.screenshot();
  }

  act(tool: string, input: object = {}): Promise<ActResult> {
    return this.endpoints.act(tool, input);
  }

  /** Cuts the agent off and waits for the grade. Rejects with `NoReward` if the Rollout failed or was cancelled. */
  async submit(answer?: string): Promise<Grade> {
    await this.#end('submit', answer);
    return gradeOf(this.#object);
  }

  /** Ends the Rollout without a reward, unless it has one already. */
  cancel(): Promise<void> {
    return this.#end('cancel');
  }

  /** Drops the connections, and leaves the Rollout running. */
  async disconnect(): Promise<void> {
    await this.endpoints.close();
    await this.#browser?.then((browser) => browser.close()).catch(() => {});
  }

  /** Left alone, a Rollout would be graded when its clock ran out, as if that were the agent's answer. */
  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.disconnect(), isFinished(this.#object) || this.#rollouts.abandon(this.#object)]);
  }

  async #end(how: 'submit' | 'cancel', answer?: string): Promise<void> {
    try {
      this.#object = await this.#rollouts.finished(await this.#rollouts.endIfDue(this.#object, how, answer));
    } finally {
      await this.disconnect();
    }
  }
}
