// The gateway's ports, from their opening to the end of their last connection.
import { once, setMaxListeners } from 'node:events';
import { readFileSync } from 'node:fs';
import { Server as HttpServer } from 'node:http';
import type { Server, Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createServer, Server as TlsServer, TLSSocket } from 'node:tls';
import type { Logger } from 'pino';
import { MAX_CONNECTIONS_PER_ROLLOUT } from '../api/limits.ts';
import { Crowds } from './crowds.ts';

/** On each port. An idle connection takes about 12 KiB, or 56 KiB with TLS, and a gateway has 1 GiB by default. */
const MAX_CONNECTIONS = { plain: 20_000, tls: 5_000 };
/** How long a Service may go on sending new connections to a pod that is stopping. */
const STRAGGLERS_MS = 3_000;
const RELOAD_MS = 10_000;

export class Listeners {
  readonly #servers: Server[] = [];
  readonly #agents = new Crowds(2 * MAX_CONNECTIONS_PER_ROLLOUT);
  readonly #stopping = new AbortController();
  readonly #maxConnections: typeof MAX_CONNECTIONS;

  constructor(maxConnections = MAX_CONNECTIONS) {
    this.#maxConnections = maxConnections;
    setMaxListeners(0, this.#stopping.signal);
  }

  /** Aborts when streams that would never end by themselves should move to another gateway. */
  get stopping(): AbortSignal {
    return this.#stopping.signal;
  }

  open(server: Server, port: number, isAgent: (socket: Socket) => boolean): void {
    server.on('connection', (socket) => {
      // One that comes through the TLS front was counted there.
      if (!(socket instanceof TLSSocket) && isAgent(socket))
        this.#agents.admit(socket, socket.remoteAddress ?? '');
    });
    server.maxConnections = this.#maxConnections[server instanceof TlsServer ? 'tls' : 'plain'];
    this.#servers.push(server.listen(port));
  }

  /** Takes no more connections, and resolves once every agent has finished with those that it has. */
  async drain(): Promise<void> {
    await sleep(STRAGGLERS_MS);
    this.#stopping.abort();
    const closed = this.#servers.map((server) => once(server.close(), 'close'));
    // A connection is closed after its next answer, so that no request is lost on one that was about to be used.
    for (const server of this.#servers.filter((each) => each instanceof HttpServer)) {
      server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
      setInterval(() => server.closeIdleConnections(), STRAGGLERS_MS);
    }
    await Promise.all(closed);
  }
}

/** Serves the same as `plain`, with the certificate that is in a folder now, however often that is renewed. */
export function tlsFront(plain: HttpServer, folder: string, log: Logger): Server {
  const read = (): { cert: Buffer; key: Buffer } => ({
    cert: readFileSync(join(folder, 'tls.crt')),
    key: readFileSync(join(folder, 'tls.key')),
  });
  const server = createServer({ ...read(), noDelay: true }, (socket) => plain.emit('connection', socket));
  setInterval(() => {
    try {
      server.setSecureContext(read());
    } catch (err) {
      log.warn({ err }, 'The certificate could not be read, so the last one stays');
    }
  }, RELOAD_MS).unref();
  return server;
}
