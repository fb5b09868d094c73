// The gateway on a loopback port, through the API server, with the kubeconfig's rights.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import {
  createServer,
  ServerResponse,
  type ClientRequest,
  type IncomingMessage,
  type Server,
} from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { digestOf } from '../api/digest.ts';
import { TOKEN_HEADER, tokenIn } from '../api/gateway.ts';
import { httpUrl, messageOf, open } from '../api/http.ts';
import { splice } from '../api/streams.ts';
import type { Route } from '../client/gateway.ts';

const LOOPBACK = '127.0.0.1';
/** The API server would obey others, such as Impersonate-User. */
const PASSED_HEADERS =
  /^(accept.*|content-.*|idempotency-key|if-none-match|mcp-.*|sec-websocket-.*|upgrade)$/;

/** Other users of the machine, and other pages, can reach loopback. Only a caller with the token borrows the rights. */
export async function serveProxy(
  route: Route,
  port: number,
): Promise<{ url: string; token: string; server: Server }> {
  const token = randomBytes(24).toString('base64url');

  async function forward(
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<ClientRequest | undefined> {
    try {
      const path = pathBelowGateway(request.url ?? '');
      const { token: real, ...destination } = await route();
      const headers = {
        ...Object.fromEntries(Object.entries(request.headers).filter(([name]) => PASSED_HEADERS.test(name))),
        ...(request.headers.upgrade && { connection: 'upgrade' }),
        ...(digestOf(tokenIn(request)) === digestOf(token) && { [TOKEN_HEADER]: real }),
      } as Record<string, string>;
      const onward = open(destination, { method: request.method, path, headers, timeoutMs: 0 })
        .on('response', (reply) => {
          response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
          pipeline(reply, response, () => {});
        })
        .on('error', (error) => refuse(response, error));
      response.once('close', () => response.writableFinished || onward.destroy());
      return onward;
    } catch (error) {
      refuse(response, error);
      return undefined;
    }
  }

  async function upgrade(request: IncomingMessage, socket: Socket): Promise<void> {
    const response = new ServerResponse(request).once('finish', () => socket.end());
    response.assignSocket(socket.on('error', () => {}));
    const onward = await forward(request, response);
    onward?.end().on('upgrade', (reply, tunnel, head) => {
      response.writeHead(101, reply.headers).flushHeaders();
      tunnel.unshift(head);
      splice(socket, tunnel.setTimeout(0).setNoDelay(true));
    });
  }

  const server = createServer({ noDelay: true, requestTimeout: 0 })
    .on(
      'request',
      (request, response) => void forward(request, response).then((onward) => onward && request.pipe(onward)),
    )
    .on('upgrade', (request, socket: Socket) => void upgrade(request, socket));
  await once(server.listen(port, LOOPBACK), 'listening');
  return { url: httpUrl(LOOPBACK, (server.address() as AddressInfo).port), token, server };
}

/** With "..", a caller could climb out of the gateway's path, and use the kubeconfig on the API server itself. */
export function pathBelowGateway(target: string): string {
  const { pathname, searchParams } = new URL(target, 'http://gateway');
  const path = decodeURIComponent(pathname);
  if (!/^[\w./:-]+$/.test(path) || path.split('/').includes('..')) throw new Error('There is no such path.');
  searchParams.delete('token');
  return searchParams.size > 0 ? `${path}?${searchParams.toString()}` : path;
}

function refuse(response: ServerResponse, error: unknown): void {
  if (response.headersSent) return void response.destroy();
  response
    .writeHead(502, { 'content-type': 'application/json' })
    .end(JSON.stringify({ error: 'Unreachable', message: messageOf(error) }));
}
