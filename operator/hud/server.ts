// The HUD v6 control channel, with a fresh Rollout for each task that a client starts.
import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import ssh2 from 'ssh2';
import type { Capability } from '../api/environment.ts';
import { LOOPBACK } from '../api/http.ts';
import type { Attempt, Backend } from './attempt.ts';
import type { Catalogue } from './catalogue.ts';
import { Control } from './control.ts';
import { readRequest } from './frames.ts';
import { Sessions } from './sessions.ts';
import { serveTunnel } from './tunnel.ts';

export interface HudSettings {
  port: number;
  capabilities: readonly Capability[];
  parkSeconds: number;
}

export interface HudServer {
  url: string;
  /** Cancels every Rollout that has not been submitted. */
  close(): Promise<void>;
}

/** It listens on loopback alone, since the protocol has no authentication. */
export async function serveHud(backend: Backend & Catalogue, settings: HudSettings): Promise<HudServer> {
  // Clients expect a key. The tunnel vouches for them, so a pod never asks for it.
  const clientKey = ssh2.utils.generateKeyPairSync('ed25519').private;
  const sessions = new Sessions<Attempt>({ ...settings, clientKey });
  const sockets = new Set<Socket>();

  async function serve(socket: Socket): Promise<void> {
    sockets.add(socket.on('error', () => {}).once('close', () => sockets.delete(socket)));
    const first = await readRequest(socket);
    if (!first) socket.destroy();
    else if (first.method === 'tunnel.open') await serveTunnel(socket, first, sessions);
    else await new Control(backend, sessions).serve(socket, first);
  }

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (socket) => void serve(socket));
  await once(server.listen(settings.port, LOOPBACK), 'listening');
  return {
    url: `tcp://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close();
      for (const socket of sockets) socket.destroy();
      await sessions.close();
    },
  };
}
