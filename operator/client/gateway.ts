import type { IncomingMessage } from 'node:http';
import type { Duplex, Readable } from 'node:stream';
import { createWebSocketStream, WebSocket, type ClientOptions } from 'ws';
import type { Capability } from '../api/environment.ts';
import {
  batchPath,
  blobPath,
  SEVERED,
  TOKEN_HEADER,
  tracePath,
  tunnelPath,
  type ArtifactName,
  type BlobOwner,
} from '../api/gateway.ts';
import { hasStatus, refusalIn, send, sendJson, type Destination } from '../api/http.ts';
import type { ObjectName } from '../api/meta.ts';
import type { Grid } from '../results/grid.ts';

const ABNORMAL_CLOSURE = 1006;

/** Where the gateway is, and a current token for it. */
export type Route = () => Promise<Destination & { token: string }>;

export class Gateway {
  readonly #route: Route;

  constructor(route: Route) {
    this.#route = route;
  }

  /** A byte stream to one of a Ready Rollout's endpoints. */
  async tunnel(rollout: ObjectName, capability: Capability, { viewOnly = false } = {}): Promise<Duplex> {
    const { url, options } = await this.#destination();
    const socket = new WebSocket(url + tunnelPath(rollout, capability, viewOnly), {
      ...(options as ClientOptions),
      perMessageDeflate: false,
      handshakeTimeout: 30_000,
    });
    return new Promise((resolve, reject) => {
      socket
        .on('error', reject)
        .on('unexpected-response', (_request, response) => {
          void refusalIn(response)
            .then(reject, reject)
            .finally(() => socket.terminate());
        })
        // In the same turn, since the endpoint's greeting may be right behind the handshake.
        .on('open', () => {
          socket.once(
            'close',
            (code) => code === ABNORMAL_CLOSURE && !tunnel.destroyed && tunnel.emit(SEVERED),
          );
          const tunnel = createWebSocketStream(socket, { allowHalfOpen: false });
          // After a reset, ws would wait for ever to finish writing, and the tunnel would never close.
          resolve(tunnel.once('end', () => setImmediate(() => tunnel.destroy())));
        });
    });
  }

  async has(owner: BlobOwner, digest: string): Promise<boolean> {
    try {
      (await send(await this.#destination(), { method: 'HEAD', path: blobPath(owner, digest) })).resume();
      return true;
    } catch (error) {
      if (hasStatus(error, 404)) return false;
      throw error;
    }
  }

  async upload(owner: BlobOwner, digest: string, body: Readable | Buffer): Promise<void> {
    await sendJson(await this.#destination(), { method: 'PUT', path: blobPath(owner, digest), body });
  }

  async download(owner: BlobOwner, digest: string): Promise<IncomingMessage> {
    return send(await this.#destination(), { path: blobPath(owner, digest) });
  }

  /** In one request and in the same order, with a gap for each that is large or missing. */
  async downloadSmall(namespace: string, files: readonly ArtifactName[]): Promise<(Buffer | undefined)[]> {
    const found = await sendJson<(string | null)[]>(await this.#destination(), {
      path: batchPath(namespace, files),
    });
    return found.map((content) => (content === null ? undefined : Buffer.from(content, 'base64')));
  }

  /** Storing a piece again is harmless. */
  async addToTrace(owner: BlobOwner, piece: number, body: string): Promise<void> {
    await sendJson(await this.#destination(), { method: 'PUT', path: tracePath(owner, piece), body });
  }

  /** The trace so far, as JSON lines. It is empty if no model has run. */
  async trace(owner: BlobOwner): Promise<IncomingMessage> {
    return send(await this.#destination(), { path: tracePath(owner) });
  }

  /** Where each of an Eval's attempts stands. */
  async grid({ namespace, name }: ObjectName): Promise<Grid> {
    return sendJson(await this.#destination(), { path: `/v1/namespaces/${namespace}/evals/${name}/grid` });
  }

  /** Has the chart's judge answer one short question. */
  async checkJudge(namespace: string): Promise<{ model: string; problem?: string }> {
    const call = { method: 'POST', path: `/v1/namespaces/${namespace}/checks/judge`, timeoutMs: 120_000 };
    return sendJson(await this.#destination(), call, {});
  }

  async #destination(): Promise<Destination> {
    const { url, options, token } = await this.#route();
    return {
      url,
      options: { ...options, headers: { ...(options?.headers as object), [TOKEN_HEADER]: token } },
    };
  }
}
