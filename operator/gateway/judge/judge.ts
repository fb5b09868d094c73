import { LRUCache } from 'lru-cache';
import { HttpError } from '../../api/http.ts';
import { MAX_QUESTIONS, opinionSchema, type Question, type Ruling } from '../../api/judge.ts';
import { splitModel } from '../../api/model.ts';
import { shorten } from '../../api/status.ts';
import type { Reply } from '../../models/conversation.ts';
import { ModelError } from '../../models/errors.ts';
import { connectModel, KNOWN_PROVIDERS, withoutKey, type Provider } from '../../models/provider.ts';
import { metrics } from '../metrics.ts';
import { requestFor } from './prompt.ts';
import type { JudgeSettings } from './settings.ts';
import { Throttle } from './throttle.ts';

// A sidecar asks again after the first, and gives up after the others.
const UNAVAILABLE = 503;
const OVER_BUDGET = 402;
const MISCONFIGURED = 424;

const WAY_OUT = 'Or grade by the checks alone, with --no-judge (spec.judge: none).';

/** Undefined if the provider's Secret, or the key in it, is missing. */
type ReadKey = (provider: string) => Promise<string | undefined>;

/** Holds the providers' keys, and puts sidecars' questions to their models. */
export class Judge {
  readonly #settings: JudgeSettings;
  readonly #readKey: ReadKey;
  readonly #throttles = new Map<string, Throttle>();
  readonly #tokensByRollout = new LRUCache<string, number>({ max: 100_000 });

  constructor(settings: JudgeSettings, readKey: ReadKey) {
    this.#settings = settings;
    this.#readKey = readKey;
  }

  get defaultModel(): string {
    return this.#settings.model;
  }

  /** The model that would rule. It rejects, with the fix, if that one cannot be called. */
  async choose(model = this.#settings.model): Promise<string> {
    if (model === '')
      throw misconfigured("This Task needs a judge, and the chart's `judge.model` value is not set. Set it.");
    await this.#providerOf(model);
    return model;
  }

  async rule(question: Question, rolloutUID: string, signal: AbortSignal): Promise<Ruling> {
    const { extra, ...provider } = await this.#providerOf(question.model);
    const { tokensPerRollout, timeoutSeconds } = this.#settings;
    // No text has more tokens than bytes, so no deliverable can use the budget up by its size.
    if (Buffer.byteLength(question.deliverable + question.reference) * MAX_QUESTIONS > tokensPerRollout)
      return { kind: 'tooLong', message: 'judge.tokensPerRollout is too small.' };
    const spent = (): number => this.#tokensByRollout.get(rolloutUID) ?? 0;
    const call = async (): Promise<Reply> => {
      if (spent() >= tokensPerRollout)
        throw new HttpError(
          OVER_BUDGET,
          `The Rollout has used up judge.tokensPerRollout (${tokensPerRollout}).`,
        );
      const model = connectModel(question.model, provider, timeoutSeconds * 1000);
      const reply = await measured(question.model, model({ ...requestFor(question), extra }, signal));
      this.#tokensByRollout.set(rolloutUID, spent() + reply.usage.inputTokens + reply.usage.outputTokens);
      return reply;
    };
    try {
      const { stop, message } = await this.#throttleFor(question.model).run(call, signal);
      return stop === 'done' ? rulingIn(withoutKey(message.text, provider)) : { kind: 'refusal' };
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      // Servers have many words for "too long". If the cause was another, a shorter question fails too.
      if (error.kind === 'tooLong' || error.kind === 'invalid')
        return { kind: 'tooLong', message: error.message };
      if (error.kind === 'refused') return { kind: 'refusal' };
      throw new HttpError(error.kind === 'passing' ? UNAVAILABLE : MISCONFIGURED, error.message);
    }
  }

  /** The key is read each time, so that its Secret can change under a running gateway. */
  async #providerOf(model: string): Promise<Provider & { extra?: Record<string, unknown> }> {
    const { provider: name } = splitModel(model);
    const { providers } = this.#settings;
    const value = `judge.providers.${name}`;
    const provider = Object.hasOwn(providers, name) ? providers[name] : undefined;
    if (!provider) throw misconfigured(`The judge ${model} needs the chart's \`${value}\` value.`);
    const { secretName, baseUrl, extra } = provider;
    if (!baseUrl && !KNOWN_PROVIDERS.includes(name))
      throw misconfigured(`Set the chart's \`${value}.baseUrl\`.`);
    if (!baseUrl && !secretName) throw misconfigured(`Set the chart's \`${value}.secretName\`.`);
    const apiKey = secretName && (await this.#readKey(name))?.trim();
    if (secretName && !apiKey) {
      const key = provider.secretKey ?? 'apiKey';
      throw misconfigured(
        `The judge needs a Secret "${secretName}" with the key "${key}", in the chart's namespace. A new one takes a minute to arrive.`,
      );
    }
    return { apiKey, baseUrl, extra };
  }

  #throttleFor(model: string): Throttle {
    const { provider } = splitModel(model);
    const throttle = this.#throttles.get(provider) ?? new Throttle(this.#settings);
    this.#throttles.set(provider, throttle);
    return throttle;
  }
}

async function measured(model: string, call: Promise<Reply>): Promise<Reply> {
  const { provider } = splitModel(model);
  const stop = metrics.judgeCalls.startTimer({ provider });
  try {
    const reply = await call;
    stop({ outcome: 'answered' });
    metrics.judgeTokens.inc({ provider, direction: 'in' }, reply.usage.inputTokens);
    metrics.judgeTokens.inc({ provider, direction: 'out' }, reply.usage.outputTokens);
    return reply;
  } catch (error) {
    stop({ outcome: 'failed' });
    throw error;
  }
}

function misconfigured(fix: string): HttpError {
  return new HttpError(MISCONFIGURED, `${fix} ${WAY_OUT}`);
}

/** Only the whole answer counts: a verdict somewhere inside it could be the deliverable's, quoted. */
function rulingIn(answer: string): Ruling {
  try {
    return { kind: 'opinion', ...opinionSchema.parse(JSON.parse(answer)) };
  } catch {
    throw new HttpError(
      UNAVAILABLE,
      `The judge's answer is no verdict: ${JSON.stringify(shorten(answer, 200))}`,
    );
  }
}
