import type { Socket } from 'node:net';

/**
 * Bounds the connections from each address by closing the oldest. An agent shares its address with
 * its sidecar, and if the newest were refused instead, it could lock the sidecar out.
 */
export class Crowds {
  readonly #limit: number;
  readonly #byAddress = new Map<string, Set<Socket>>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  admit(socket: Socket, address: string): void {
    const crowd = this.#byAddress.get(address) ?? new Set<Socket>();
    this.#byAddress.set(address, crowd.add(socket));
    socket.once('close', () => {
      if (crowd.delete(socket) && crowd.size === 0) this.#byAddress.delete(address);
    });

    const [oldest] = crowd;
    if (!oldest || crowd.size <= this.#limit) return;
    crowd.delete(oldest);
    oldest.destroy();
  }
}
