// Chromium's DevTools server, under each Rollout's own path.
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { cdpPath } from '../api/gateway.ts';
import { HttpError, open } from '../api/http.ts';
import { KiB, MiB } from '../api/limits.ts';
import { keyOf } from '../api/meta.ts';
import { LOOPBACK_PORTS } from '../api/sidecar.ts';
import { splice } from '../api/streams.ts';
import { Occupancy } from './occupancy.ts';
import { tokenInQuery, type Admit } from './requests.ts';

/** Chromium refuses any Host but an address or localhost, and puts it in the URLs that it gives out. */
const CHROMIUM = `127.0.0.1:${LOOPBACK_PORTS.cdp}`;
/** The agent decides how long a page's title and URL are. */
const MAX_REPLY_BYTES = 3 * MiB;
/** For each Rollout. */
const MAX_UNREAD_REPLIES = 6;
/** The statuses with which Chromium refuses. Any other is not passed on. */
const REFUSALS = [404, 405, 500];
const ASK_MS = 10_000;
const ROUTE = cdpPath({ namespace: ':namespace', name: ':name' });

/** Points a reply's debugger URLs at the address by which the caller came, with the token it came with. */
export function readdress(reply: string, base: string, token: string | undefined): string {
  const query = token === undefined ? '' : `?token=${encodeURIComponent(token)}`;
  const urlOf = (path: string): string => base + path + query;
  // The second form is in a link to the DevTools front end.
  return reply
    .replace(new RegExp(`"ws://${CHROMIUM}(/[\\w/-]+)"`, 'g'), (_all, path: string) =>
      JSON.stringify(urlOf(path)),
    )
    .replace(new RegExp(`\\?ws=${CHROMIUM}(/[\\w/-]+)`, 'g'), (_all, path: string) => {
      const [scheme, rest = ''] = urlOf(path).split('://');
      return `?${scheme}=${encodeURIComponent(rest)}`;
    });
}

/** Chromium splits a query at each "&", and the first part of `/json/new?URL` is a whole URL. */
function withoutToken(search: string): string {
  const parts = search.slice(1).split('&');
  const query = parts.filter((part) => !new URLSearchParams(part).has('token')).join('&');
  return query && `?${query}`;
}

async function ask(pod: Socket, method: string, path: string): Promise<string> {
  const destination = { url: `http://${CHROMIUM}`, options: { createConnection: () => pod } };
  try {
    const request = open(destination, { method, path, signal: AbortSignal.timeout(ASK_MS) });
    const [response] = (await once(request.on('error', () => {}).end(), 'response')) as [IncomingMessage];
    if (!(Number(response.headers['content-length']) <= MAX_REPLY_BYTES))
      throw new HttpError(502, "The browser's reply is too large.");
    const { statusCode = 0 } = response;
    const body = await text(response);
    if (statusCode === 200) return body;
    // A refusal is plain text, though its type says JSON.
    throw new HttpError(REFUSALS.includes(statusCode) ? statusCode : 502, body.slice(0, KiB));
  } finally {
    pod.destroy();
  }
}

export function serveCdp(app: FastifyInstance, admit: Admit): void {
  const unread = new Occupancy(MAX_UNREAD_REPLIES);

  async function discover(request: FastifyRequest, reply: FastifyReply): Promise<string> {
    const { dial, name } = await admit(request);
    unread.enter(keyOf(name), reply);
    const { pathname, search } = new URL(request.url, 'http://gateway');
    const path = pathname.slice(cdpPath(name).length) + withoutToken(search);
    const body = await ask(await dial('cdp'), request.method, path);
    const scheme = (request.headers['x-forwarded-proto'] ?? request.protocol) === 'https' ? 'wss' : 'ws';
    reply.type('application/json').header('x-content-type-options', 'nosniff');
    return readdress(body, `${scheme}://${request.host}${cdpPath(name)}`, tokenInQuery(request));
  }

  /** Passes the handshake on, and then only copies bytes. */
  async function attach(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    if (!request.ws)
      throw new HttpError(426, 'Connect with a WebSocket, or ask /json/version below this path.');
    const { dial, name } = await admit(request);
    let path = new URL(request.url, 'http://gateway').pathname.slice(cdpPath(name).length);
    // The Rollout's own address stands for the browser, whose id changes when it restarts.
    if (path === '') {
      const version = await ask(await dial('cdp'), 'GET', '/json/version');
      path = new URL((JSON.parse(version) as { webSocketDebuggerUrl: string }).webSocketDebuggerUrl).pathname;
    }

    const pod = await dial('cdp');
    const handshake = [
      `GET ${path} HTTP/1.1`,
      `Host: ${CHROMIUM}`,
      'Connection: Upgrade',
      'Upgrade: websocket',
      'Sec-WebSocket-Version: 13',
      `Sec-WebSocket-Key: ${request.headers['sec-websocket-key']}`,
    ];
    reply.hijack();
    pod.write(`${handshake.join('\r\n')}\r\n\r\n`);
    splice(request.socket.setTimeout(0), pod);
  }

  for (const url of [`${ROUTE}/json`, `${ROUTE}/json/*`])
    app.route({ method: ['GET', 'POST', 'PUT'], url, handler: discover });
  // The WebSocket plugin would answer the handshake itself if the request got as far as the handler.
  for (const url of [ROUTE, `${ROUTE}/devtools/*`]) app.get(url, { preHandler: attach }, () => undefined);
}
