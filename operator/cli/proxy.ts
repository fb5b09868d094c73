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
import { unescape } from 'node:querystring';
import { digestOf } from '../api/digest.ts';
import { forward } from '../api/forward.ts';
import { TOKEN_HEADER, tokenIn } from '../api/gateway.ts';
import { HttpError, httpUrl, LOOPBACK } from '../api/http.ts';
import { splice } from '../api/streams.ts';
import { answerTo } from '../client/errors.ts';
import type { Route } from '../client/gateway.ts';

/** The API server would obey others, such as Impersonate-User. */
const PASSED_HEADERS =
  /^(accept.*|content-type|idempotency-key|if-none-match|mcp-.*|sec-websocket-.*|upgrade)$/;
/** A body must be framed as it came. Any bytes beside it would be read as a request of the kubeconfig's own. */
const FRAMING = /^(content-length|transfer-encoding)$/;

/** Other users of the machine, and other pages, can reach loopback. Only a caller with the token borrows the rights. */
export async function serveProxy(
  route: Route,
  port: number,
): Promise<{ url: string; token: string; server: Server }> {
  const token = randomBytes(24).toString('base64url');

  async function passOn(request: IncomingMessage, response: ServerResponse): Promise<ClientRequest> {
    const { method, headers: given } = request;
    const path = pathBelowGateway(request.url ?? '');
    const isTrusted = digestOf(tokenIn(request)) === digestOf(token);
    // Others get only what is public, such as the dashboard's own files.
    if (!isTrusted && (method !== 'GET' || given.upgrade))
      throw new HttpError(401, 'The token is not the one that `rollyard ui` printed.');
    const hasBody = method !== 'GET' && !given.upgrade;

    const { token: real, ...destination } = await route();
    const headers = {
      ...Object.fromEntries(
        Object.entries(given).filter(
          ([name]) => PASSED_HEADERS.test(name) || (hasBody && FRAMING.test(name)),
        ),
      ),
      ...(given.upgrade && { connection: 'upgrade' }),
      ...(isTrusted && { [TOKEN_HEADER]: real }),
    } as Record<string, string>;
    const onward = forward(destination, { method, path, headers }, response).on('error', (error) =>
      refuse(response, error),
    );
    return hasBody ? request.pipe(onward) : onward.end();
  }

  async function upgrade(request: IncomingMessage, socket: Socket): Promise<void> {
    const response = new ServerResponse(request).once('finish', () => socket.end());
    response.assignSocket(socket.on('error', () => {}));
    const onward = await passOn(request, response).catch((error: unknown) => refuse(response, error));
    onward?.on('upgrade', (reply, tunnel, head) => {
      response.writeHead(101, reply.headers).flushHeaders();
      tunnel.unshift(head);
      splice(socket, tunnel.setTimeout(0).setNoDelay(true));
    });
  }

  const server = createServer({ noDelay: true, requestTimeout: 0 })
    .on(
      'request',
      (request, response) =>
        void passOn(request, response).catch((error: unknown) => refuse(response, error)),
    )
    .on('upgrade', (request, socket: Socket) => void upgrade(request, socket));
  await once(server.listen(port, LOOPBACK), 'listening');
  return { url: httpUrl(LOOPBACK, (server.address() as AddressInfo).port), token, server };
}

/** With "..", a caller could climb out of the gateway's path, and use the kubeconfig on the API server itself. */
export function pathBelowGateway(target: string): string {
  const { pathname, searchParams } = new URL(target, 'http://gateway');
  const path = unescape(pathname);
  if (!/^[\w./:-]+$/.test(path) || path.split('/').includes('..'))
    throw new HttpError(400, 'No route has such characters in its path.');
  searchParams.delete('token');
  return searchParams.size > 0 ? `${path}?${searchParams.toString()}` : path;
}

function refuse(response: ServerResponse, error: unknown): undefined {
  const { status, body } = answerTo(error);
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
