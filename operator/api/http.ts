import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export const LOOPBACK = '127.0.0.1';

const DEFAULT_TIMEOUT_MS = 30_000;
const MAX_REFUSAL_LENGTH = 256 * 1024;

export class HttpError extends Error {
  readonly status: number;
  readonly retryAfterSeconds: number | undefined;

  constructor(status: number, message: string, retryAfterSeconds?: number) {
    super(message);
    this.status = status;
    this.retryAfterSeconds = retryAfterSeconds;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof HttpError && statuses.includes(error.status);
}

/** A base URL, with what it takes to be let in. */
export interface Destination {
  url: string;
  options?: https.RequestOptions;
}

export interface Call {
  method?: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | Buffer | Readable;
  /** The longest silence to bear. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export function open({ url, options }: Destination, call: Call): http.ClientRequest {
  const transport = url.startsWith('https:') ? https : http;
  const request = transport.request(url + call.path, {
    ...options,
    method: call.method,
    headers: { ...(options?.headers as http.OutgoingHttpHeaders), ...call.headers },
    signal: call.signal,
    timeout: call.timeoutMs ?? DEFAULT_TIMEOUT_MS,
  });
  request.on('timeout', () => request.destroy(new Error(`${url} did not answer in time`)));
  return request;
}

/** Kubernetes and Rollyard both explain a refusal in a JSON `message`; proxies use plain text. */
function messageIn(body: string): string {
  try {
    const { message } = JSON.parse(body) as { message?: unknown };
    return typeof message === 'string' ? message : '';
  } catch {
    return body.trim();
  }
}

/** It keeps the status whatever the body holds, since callers decide by that. */
export async function refusalIn(response: IncomingMessage): Promise<HttpError> {
  const { statusCode = 0, headers } = response;
  let body = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    body += chunk;
    // An agent may be the one that answers.
    if (body.length > MAX_REFUSAL_LENGTH) return new HttpError(statusCode, body.slice(0, 1024));
  }
  const message = headers['content-type']?.startsWith('application/json') ? messageIn(body) : body.trim();
  return new HttpError(
    statusCode,
    message || `HTTP ${statusCode}`,
    Number(headers['retry-after']) || undefined,
  );
}

/** Resolves with a successful response, still unread, and rejects on any other. */
export async function send(destination: Destination, call: Call): Promise<IncomingMessage> {
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = open(destination, call).on('response', resolve).on('error', reject);
    if (call.body instanceof Readable) call.body.on('error', (error) => request.destroy(error)).pipe(request);
    else if (call.body === undefined) request.end();
    else request.setHeader('content-length', Buffer.byteLength(call.body)).end(call.body);
  });
  if ((response.statusCode ?? 0) >= 300) throw await refusalIn(response);
  return response;
}

export async function sendJson<T>(destination: Destination, call: Call, body?: unknown): Promise<T> {
  const response = await send(
    destination,
    body === undefined
      ? call
      : {
          ...call,
          headers: { 'content-type': 'application/json', ...call.headers },
          body: JSON.stringify(body),
        },
  );
  return JSON.parse(await text(response)) as T;
}

export function httpUrl(host: string, port: number | string, scheme = 'http'): string {
  return `${scheme}://${host.includes(':') ? `[${host}]` : host}:${port}`;
}

export function notFound(kind: string, { namespace, name }: { namespace: string; name: string }): HttpError {
  return new HttpError(404, `There is no ${kind} "${name}" in namespace "${namespace}".`);
}
