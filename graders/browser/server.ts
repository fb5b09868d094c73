import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { MAX_CONNECTIONS, MAX_MESSAGE_BYTES } from './limits.ts';
import type { Pages } from './pages.ts';
import { SOCKET_PATH } from './protocol.ts';
import type { Site } from './site.ts';

const HEADERS = {
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
};

export interface AppServer {
  port: number;
  close(): void;
}

/** Serves the site and the pages' WebSocket on loopback, to callers that may be hostile. */
export async function serveApps(port: number, site: Site, pages: Pages): Promise<AppServer> {
  const sockets = new WebSocketServer({
    noServer: true,
    path: SOCKET_PATH,
    maxPayload: MAX_MESSAGE_BYTES,
    // One message for each turn of the event loop: a flood is slowed down, not dropped, and starves nothing.
    allowSynchronousEvents: false,
    // Pongs would pile up for a caller that never reads.
    autoPong: false,
  });
  const server = createServer((request, response) => respond(site, request, response));
  server.maxConnections = MAX_CONNECTIONS;
  // Responses would pile up likewise, for one that pipelines its requests.
  server.maxRequestsPerSocket = 1;
  server.on('dropRequest', (_request, socket) => socket.destroy());
  server.on('upgrade', (request, socket, head) =>
    sockets.handleUpgrade(request, socket, head, (page) => pages.admit(page)),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    close() {
      for (const socket of sockets.clients) socket.terminate();
      server.close().closeAllConnections();
    },
  };
}

function respond(site: Site, { method, url = '' }: IncomingMessage, response: ServerResponse): void {
  const found = method === 'GET' ? site(url.replace(/\?.*/, '')) : undefined;
  const { type, body } = found ?? { type: 'text/plain', body: 'Not found. The app is at /.\n' };
  response.writeHead(found ? 200 : 404, { ...HEADERS, 'content-type': `${type}; charset=utf-8` }).end(body);
}
