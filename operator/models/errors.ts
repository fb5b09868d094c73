// What a provider's error means for whoever asked.
import { messageOf } from '../api/errors.ts';

/** `passing` is worth asking again. `tooLong` and `refused` concern the conversation, `lasting` the set-up, and `invalid` either. */
type ErrorKind = 'passing' | 'tooLong' | 'refused' | 'invalid' | 'lasting';

export class ModelError extends Error {
  readonly kind: ErrorKind;
  readonly retryAfterMs: number | undefined;

  constructor(kind: ErrorKind, message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** What both official clients attach to an error. One without a status never got a whole answer. */
interface ApiError {
  status?: number;
  code?: unknown;
  headers?: Headers;
}

// Only OpenAI has a code for this.
const TOO_LONG =
  /context[ _](length|limit|size|window)|(prompt|input) (is )?too long|token count.{0,20}exceeds|maximum (model|prompt|input) length/i;
const REFUSED = /content[ _](filter|policy)|(bio|cyber)_policy|policy_violation|invalid_prompt/i;
const PASSING_STATUSES = [408, 409, 429];

function kindOf(status: number | undefined, words: string): ErrorKind {
  if (status === undefined || status >= 500) return 'passing';
  if (status === 413 || TOO_LONG.test(words)) return 'tooLong';
  // One request is more than the account may send in a minute.
  if (/request too large/i.test(words)) return 'invalid';
  if (status === 400 || status === 422) return REFUSED.test(words) ? 'refused' : 'invalid';
  return PASSING_STATUSES.includes(status) && !words.includes('insufficient_quota') ? 'passing' : 'lasting';
}

function retryAfterMs(headers: Headers | undefined, nowMs: number): number | undefined {
  const value = headers?.get('retry-after') ?? '';
  const readings = [
    Number.parseFloat(headers?.get('retry-after-ms') ?? ''),
    /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - nowMs,
  ];
  return readings.find((ms) => ms >= 0);
}

export function modelErrorOf(error: unknown, nowMs: number): ModelError {
  const { status, code, headers } = error as ApiError;
  const message = messageOf(error);
  return new ModelError(kindOf(status, `${String(code)} ${message}`), message, retryAfterMs(headers, nowMs));
}
