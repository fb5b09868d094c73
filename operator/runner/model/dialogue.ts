import {
  addUsage,
  NO_USAGE,
  type ModelAgent,
  type Stop,
  type ToolCall,
  type Usage,
} from '../../api/agent.ts';
import { FORMAT_VERSIONS } from '../../api/formats.ts';
import { Fault } from '../../api/result.ts';
import { said, type Message, type Model, type Reply, type ToolResult } from '../../models/conversation.ts';
import { ModelError } from '../../models/errors.ts';
import type { Tool } from '../../tools/tool.ts';
import { callTool, describeTool } from '../../tools/toolbox.ts';
import { countReply } from '../metrics.ts';
import { endingAtCutOff, endingOnError } from './ending.ts';
import { Patience } from './patience.ts';
import { imagesIn, REMOVED, SCREENSHOTS, trimScreenshots } from './screenshots.ts';
import type { TraceWriter } from './trace.ts';

const CUT_SHORT = 'Your reply reached its length limit and was cut short. Go on in smaller steps.';
/** More would let one reply fill the runner's memory, or be refused when it is sent back. */
const MAX_CALLS = 32;
const TOO_MANY_CALLS = `Only the first ${MAX_CALLS} calls of a reply are run.`;

interface Setting {
  agent: ModelAgent;
  model: Model;
  tools: readonly Tool[];
  trace: Pick<TraceWriter, 'add' | 'attach'>;
  /** Aborts when the agent is cut off. */
  signal: AbortSignal;
  clockMs: number;
  beganLate?: boolean;
}

export interface Conclusion {
  stop: Stop;
  usage: Usage;
  /** The last reply of a model that stopped by itself. */
  answer?: string;
  /** Present exactly when `stop` is Fault. */
  fault?: Fault;
}

/** One model's attempt at one prompt, a reply and its tool calls at a time. */
export class Dialogue {
  readonly #setting: Setting;
  readonly #patience: Patience;
  #messages: Message[] = [];
  #usage = NO_USAGE;
  #askedAtMs: number | undefined;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#patience = new Patience(setting.agent.maxRetries, setting.signal, (happening) =>
      setting.trace.add(happening),
    );
  }

  async run(prompt: string): Promise<Conclusion> {
    const { agent, tools, trace } = this.#setting;
    trace.add({ type: 'start', version: FORMAT_VERSIONS.trace, agent, tools: tools.map(describeTool) });
    this.#tell(prompt);
    const ending = await this.#converse().catch((error: unknown) => this.#endingOf(error));
    const [stop, fault] = ending instanceof Fault ? (['Fault', ending] as const) : [ending];
    trace.add({ type: 'end', stop, message: fault?.message });
    const last = this.#messages.at(-1);
    return {
      stop,
      usage: this.#usage,
      fault,
      answer: stop === 'Done' && last?.role === 'assistant' ? last.text : undefined,
    };
  }

  async #converse(): Promise<Stop> {
    const { maxSteps, maxTokens } = this.#setting.agent;
    for (;;) {
      const { message, stop } = await this.#ask().catch((error: unknown) => this.#askWithoutImages(error));
      const isTooMany = message.calls.length > MAX_CALLS;
      const calls = message.calls.slice(0, MAX_CALLS);
      this.#messages.push(isTooMany ? { ...message, calls, native: undefined } : message);
      if (stop === 'refused') return 'Refused';
      if (calls.length > 0) await this.#obey(calls, stop === 'cutShort' && !isTooMany);
      else if (stop === 'cutShort') this.#tell(CUT_SHORT);
      else return 'Done';
      if (isTooMany) this.#tell(TOO_MANY_CALLS);
      const { steps, inputTokens, outputTokens } = this.#usage;
      if (steps >= maxSteps) return 'StepLimit';
      if (inputTokens + outputTokens >= maxTokens) return 'TokenLimit';
    }
  }

  #tell(text: string): void {
    this.#messages.push({ role: 'user', content: said(text) });
    this.#setting.trace.add({ type: 'user', text });
  }

  async #ask(): Promise<Reply> {
    const { agent, model, tools, trace, signal } = this.#setting;
    this.#trim(SCREENSHOTS);
    const messages = this.#messages;
    const { system, temperature, maxReplyTokens, extra } = agent;
    const request = { system, temperature, maxReplyTokens, extra, messages, tools: tools.map(describeTool) };
    const reply = await this.#patience.outlast(() => {
      this.#askedAtMs = Date.now();
      return model(request, signal);
    });

    const { text, reasoning, calls } = reply.message;
    const usage = { steps: 1, ...reply.usage };
    trace.add({ type: 'reply', text, reasoning, calls, usage, ms: this.#waitedMs() });
    countReply(agent.name, usage);
    this.#askedAtMs = undefined;
    this.#usage = addUsage(this.#usage, usage);
    return reply;
  }

  /** A model without vision can read a PNG from its shell, and must not escape its score by that. */
  #askWithoutImages(error: unknown): Promise<Reply> {
    const needsVision = this.#setting.tools.some(({ name }) => name === 'screenshot');
    const mayHelp = error instanceof ModelError && error.kind === 'invalid' && !needsVision;
    if (mayHelp && this.#trim({ most: 0, kept: 0 })) return this.#ask();
    throw error;
  }

  #trim(limits: typeof SCREENSHOTS): boolean {
    const { messages, removed } = trimScreenshots(this.#messages, limits);
    this.#messages = messages;
    if (removed > 0) this.#setting.trace.add({ type: 'trim', screenshots: removed });
    return removed > 0;
  }

  async #obey(calls: readonly ToolCall[], isCutShort: boolean): Promise<void> {
    const { tools, trace, signal } = this.#setting;
    const results: ToolResult[] = [];
    for (const call of calls) {
      const startedMs = Date.now();
      // Half a command can be valid JSON, and do harm.
      const { content: whole, isError } =
        isCutShort && call === calls.at(-1)
          ? { content: said(CUT_SHORT), isError: true }
          : await this.#patience.outlast(() => callTool(tools, call.name, call.input, signal));
      const { id } = call;
      const hasRoom = imagesIn({ role: 'tool', results }).length < SCREENSHOTS.most;
      const content = whole.map((part) => (hasRoom || part.type === 'text' ? part : REMOVED));
      results.push({ id, content, isError });
      trace.add({
        type: 'result',
        id,
        content: content.map((part) => trace.attach(part)),
        isError,
        ms: Date.now() - startedMs,
      });
    }
    this.#messages.push({ role: 'tool', results });
  }

  #waitedMs(): number {
    return this.#askedAtMs === undefined ? 0 : Date.now() - this.#askedAtMs;
  }

  async #endingOf(error: unknown): Promise<Stop | Fault> {
    const { model, signal, clockMs, beganLate } = this.#setting;
    if (error instanceof Fault) return error;
    if (!signal.aborted) return endingOnError(error, this.#usage.steps > 0);
    const outage = this.#patience.grievance(clockMs);
    return endingAtCutOff({ beganLate, outage, silentShare: this.#waitedMs() / clockMs }, model);
  }
}
