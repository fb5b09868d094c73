import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Capability } from '../../operator/api/environment.ts';
import { MAX_CONNECTIONS_PER_ROLLOUT } from '../../operator/api/limits.ts';
import { LOOPBACK_PORTS } from '../../operator/api/sidecar.ts';
import { splice } from '../../operator/api/streams.ts';

function dial(capability: Capability): Socket {
  return connect({ host: '127.0.0.1', port: LOOPBACK_PORTS[capability], noDelay: true });
}

/** Resolves once the endpoint has sent its protocol's greeting. */
export async function reachEndpoint(capability: Capability): Promise<void> {
  const socket = dial(capability);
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

  open(caller: Duplex, capability: Capability): void {
    this.#callers.add(caller.on('close', () => this.#callers.delete(caller)));
    splice(caller, dial(capability));
  }

  cut(): void {
    for (const caller of this.#callers) caller.destroy();
  }
}
