import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { Capability } from '../../operator/api/environment.ts';
import { LOOPBACK } from '../../operator/api/http.ts';
import { LOOPBACK_PORTS } from '../../operator/api/sidecar.ts';

const ANSWER_MS = 5_000;

/** What `env` serves on loopback. */
export class Endpoints {
  readonly #ports: Record<Capability, number>;
  /** sshd starts a program for each connection, so the one that found it up is kept for the agent. */
  #firstSsh: Socket | undefined;

  constructor(ports = LOOPBACK_PORTS) {
    this.#ports = ports;
  }

  /** Resolves once the endpoint has answered. */
  async reach(capability: Capability): Promise<void> {
    const socket = this.dial(capability).on('error', () => {});
    // The others speak first.
    if (capability === 'cdp') socket.write('GET /json/version HTTP/1.1\r\nHost: localhost\r\n\r\n');
    try {
      await once(socket, 'readable', { signal: AbortSignal.timeout(ANSWER_MS) });
      if (socket.readableLength === 0) throw new Error(`The ${capability} endpoint hung up.`);
      if (capability === 'ssh') this.#firstSsh = socket;
    } finally {
      if (socket !== this.#firstSsh) socket.destroy();
    }
  }

  dial(capability: Capability): Socket {
    const kept = capability === 'ssh' ? this.#firstSsh : undefined;
    if (kept) this.#firstSsh = undefined;
    return kept?.readable ? kept : connect({ host: LOOPBACK, port: this.#ports[capability], noDelay: true });
  }
}
