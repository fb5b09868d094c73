import {
  createServer,
  STATUS_CODES,
  type IncomingMessage,
  type Server,
  type ServerResponse,
} from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { MiB } from '../../operator/api/limits.ts';
import type { Order, Ticket } from '../../operator/api/sidecar.ts';
import type { Arbiter } from './arbiter.ts';

/** Room for the largest Task that etcd can hold, in base64. */
const MAX_ORDER_BYTES = 4 * MiB;
const UNSIGNED = { status: 401, message: 'Not signed for this pod.' };

export interface Guard {
  /** What a message says, if Rollyard signed it for this very pod. */
  read(token: string): Order | Ticket | undefined;
  /** Whether a caller is inside the pod, and so may be the agent. */
  isInside(address: string): boolean;
}

export function sidecarServer(arbiter: Arbiter, guard: Guard): Server {
  async function takeOrder(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const fits = Number(request.headers['content-length']) <= MAX_ORDER_BYTES;
    const order = fits ? guard.read(await text(request)) : undefined;
    if (!order || order.kind === 'tunnel') {
      response.writeHead(UNSIGNED.status, { connection: 'close' }).end(UNSIGNED.message);
    } else response.end(JSON.stringify(await arbiter.obey(order)));
  }

  function takeTunnel(request: IncomingMessage, caller: Duplex): void {
    caller.on('error', () => {});
    const ticket = guard.read(String(request.headers[TOKEN_HEADER]));
    if (ticket?.kind !== 'tunnel') return refuse(caller, UNSIGNED);
    const objection = arbiter.objectionToTunnel();
    if (objection) return refuse(caller, objection);
    caller.write('HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: tcp\r\n\r\n');
    arbiter.tunnel(caller, ticket);
  }

  // The controller keeps its connection to a warm pod, so that a claim needs no handshake.
  const server = createServer({ keepAliveTimeout: 0, keepAlive: true });
  return server
    .on('connection', (socket: Socket) => {
      // The agent gets no chance to spend the sidecar's memory: a dead sidecar would earn it a retry.
      if (!socket.remoteAddress || guard.isInside(socket.remoteAddress)) socket.resetAndDestroy();
    })
    .on('request', (request, response) => void takeOrder(request, response).catch(() => response.destroy()))
    .on('upgrade', takeTunnel);
}

function refuse(caller: Duplex, { status, message }: { status: number; message: string }): void {
  caller.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n${message}`);
}
