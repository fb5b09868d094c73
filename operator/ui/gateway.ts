// The way to the gateway, and the token for it. There is no cookie, so no other site can act as the user.
import { TOKEN_HEADER } from '../api/gateway.ts';

const TOKEN_KEY = 'rollyard-token';

/** An answer that is not a success. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function statusOf(error: unknown): number | undefined {
  return error instanceof Refusal ? error.status : undefined;
}

export function storedToken(): string {
  return localStorage.getItem(TOKEN_KEY) ?? '';
}

export function storeToken(token: string): void {
  if (token) localStorage.setItem(TOKEN_KEY, token);
  else localStorage.removeItem(TOKEN_KEY);
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

/** `rollyard ui` passes its token in the fragment, which should not stay there to be copied with a link. */
export function takeTokenFromAddress(): void {
  const token = /^#token=(.+)/.exec(location.hash)?.[1];
  if (!token) return;
  history.replaceState(null, '', '#/');
  storeToken(token);
}

function urlOf(path: string): URL {
  return new URL(`..${path}`, location.href);
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const headers = { [TOKEN_HEADER]: encodeURIComponent(storedToken()) };
  const response = await fetch(urlOf(path), { ...init, headers }).catch(() => {
    throw new Error('There is no answer. If this page came from `rollyard ui`, see that it still runs.');
  });
  if (response.ok) return response;
  // A proxy on the way may refuse in words of its own.
  const { message } = (await response.json().catch(() => ({}))) as { message?: string };
  throw new Refusal(response.status, message ?? `The answer was HTTP ${response.status}.`);
}

export async function post<T>(path: string, body: object = {}): Promise<T> {
  return (await request(path, { method: 'POST', body: JSON.stringify(body) })).json() as Promise<T>;
}

/** A page cannot give a WebSocket a header. */
export function socketUrl(path: string): string {
  const url = urlOf(path);
  url.searchParams.set('token', storedToken());
  return url.href.replace('http', 'ws');
}
