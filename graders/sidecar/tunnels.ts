import type { Duplex } from 'node:stream';
import { MAX_CONNECTIONS_PER_ROLLOUT } from '../../operator/api/limits.ts';
import type { Ticket } from '../../operator/api/sidecar.ts';
import { splice } from '../../operator/api/streams.ts';
import type { Endpoints } from './endpoints.ts';
import { viewOnly } from './screen/view-only.ts';

const LINGER_MS = 5_000;

/** The agent's connections into `env`. */
export class Tunnels {
  readonly #callers = new Set<Duplex>();

  get full(): boolean {
    return this.#callers.size >= MAX_CONNECTIONS_PER_ROLLOUT;
  }

  open(caller: Duplex, ticket: Ticket, endpoints: Endpoints): void {
    this.#callers.add(caller.on('close', () => this.#callers.delete(caller)));
    // The caller has gone, and an endpoint that never closes must not keep its place.
    caller.once('end', () => setTimeout(() => caller.destroy(), LINGER_MS).unref());
    splice(caller, endpoints.dial(ticket.capability), ticket.viewOnly ? viewOnly() : undefined);
  }

  cut(): void {
    for (const caller of this.#callers) caller.destroy();
  }
}
