import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Capability } from '../../operator/api/environment.ts';
import { MAX_CONNECTIONS_PER_ROLLOUT } from '../../operator/api/limits.ts';
import { LOOPBACK_PORTS, type Ticket } from '../../operator/api/sidecar.ts';
import { splice } from '../../operator/api/streams.ts';
import { viewOnly } from './screen/view-only.ts';

const LINGER_MS = 5_000;

function dial(capability: Capability): Socket {
  return connect({ host: '127.0.0.1', port: LOOPBACK_PORTS[capability], noDelay: true });
}

/** Resolves once the endpoint has answered. */
export async function reachEndpoint(capability: Capability): Promise<void> {
  const socket = dial(capability);
  // The others speak first.
  if (capability === 'cdp') socket.write('GET /json/version HTTP/1.1\r\nHost: localhost\r\n\r\n');
  try {
    await once(socket, 'data', { signal: AbortSignal.timeout(5_000) });
  } finally {
    socket.destroy();
  }
}

/** The agent's connections into `env`. */
export class Tunnels {
  readonly #callers = new Set<Duplex>();

  get full(): boolean {
    return this.#callers.size >= MAX_CONNECTIONS_PER_ROLLOUT;
  }

  open(caller: Duplex, ticket: Ticket): void {
    this.#callers.add(caller.on('close', () => this.#callers.delete(caller)));
    // The caller has gone, and an endpoint that never closes must not keep its place.
    caller.once('end', () => setTimeout(() => caller.destroy(), LINGER_MS).unref());
    splice(caller, dial(ticket.capability), ticket.viewOnly ? viewOnly() : undefined);
  }

  cut(): void {
    for (const caller of this.#callers) caller.destroy();
  }
}
