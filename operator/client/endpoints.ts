import PQueue from 'p-queue';
import type { Capability } from '../api/environment.ts';
import { HttpError } from '../api/http.ts';
import type { Rollout } from '../api/rollout.ts';
import type { Content } from '../models/conversation.ts';
import type { Dial } from '../tools/link.ts';
import { look } from '../tools/rfb/screen.ts';
import type { Tool, Toolbox } from '../tools/tool.ts';
import { callTool, toolboxOver } from '../tools/toolbox.ts';
import { Commands } from './commands.ts';
import { Files } from './files.ts';

const MAX_WAITING_CALLS = 32;
const NEVER = new AbortController().signal;

export interface ActResult {
  content: Content[];
  /** The tool could not do it, and `content` says why. This is for the agent to read, and is no fault. */
  isError: boolean;
}

/** All that can be done in one Ready Rollout, for the client, the HTTP API and MCP alike. It connects when first used. */
export class Endpoints {
  readonly #rollout: Rollout;
  readonly #tunnel: (capability: Capability) => ReturnType<Dial>;
  readonly #toolbox: Toolbox;
  /** An agent has one pair of hands, so its actions keep their order. */
  readonly #turns = new PQueue({ concurrency: 1 });
  #commands: Commands | undefined;

  constructor(rollout: Rollout, tunnel: (capability: Capability) => ReturnType<Dial>) {
    this.#rollout = rollout;
    this.#tunnel = tunnel;
    this.#toolbox = toolboxOver(Object.keys(rollout.status.endpoints ?? {}) as Capability[], tunnel);
  }

  get commands(): Commands {
    return (this.#commands ??= new Commands(this.dialler('ssh')));
  }

  get files(): Files {
    return new Files(this.commands);
  }

  get tools(): readonly Tool[] {
    return this.#toolbox.tools;
  }

  act(tool: string, input: unknown, signal: AbortSignal = NEVER): Promise<ActResult> {
    return this.inTurn(() => callTool(this.tools, tool, JSON.stringify(input ?? {}), signal));
  }

  /** A PNG of the screen as it is now. */
  async screenshot(signal: AbortSignal = NEVER): Promise<Buffer> {
    const dial = this.dialler('rfb');
    return this.inTurn(() => look(dial, signal));
  }

  dialler(capability: Capability): Dial {
    const { metadata, status } = this.#rollout;
    if (!status.endpoints?.[capability])
      throw new HttpError(404, `Rollout "${metadata.name}" has no ${capability} endpoint.`);
    return () => this.#tunnel(capability);
  }

  async close(): Promise<void> {
    this.#commands?.close();
    await this.#toolbox.close();
  }

  /** After every action that has been asked for so far. */
  async inTurn<T>(work: () => Promise<T>): Promise<T> {
    if (this.#turns.size >= MAX_WAITING_CALLS) throw new HttpError(429, 'Too many actions at once.');
    return this.#turns.add(work);
  }
}
