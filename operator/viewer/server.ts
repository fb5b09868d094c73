import { randomBytes } from 'node:crypto';
import type { AddressInfo } from 'node:net';
import type { Duplex, Readable } from 'node:stream';
import websocket from '@fastify/websocket';
import Fastify from 'fastify';
import { createWebSocketStream } from 'ws';
import { LOOPBACK } from '../api/http.ts';
import { splice } from '../api/streams.ts';
import { HTML, STYLE } from './markup.ts';
import { PATHS, RECORDINGS, type Recording, type View } from './view.ts';

const CONTENT_TYPES: Record<Recording, string> = {
  replay: 'application/octet-stream',
  screenshot: 'image/png',
  events: 'text/plain; charset=utf-8',
};

const HEADERS = {
  // noVNC draws the cursor from a data: URL.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

/** The Rollout that a page shows. */
export interface Subject {
  view(): View;
  finished: Promise<unknown>;
  tunnel(): Promise<Duplex>;
  download(recording: Recording): Promise<Readable>;
}

export interface Site {
  url: string;
  close(): Promise<void>;
}

/** Other users of the machine, and other pages in the browser, can reach loopback. The path keeps them out. */
export async function serveViewer(subject: Subject, script: string, port: number): Promise<Site> {
  const app = Fastify({ forceCloseConnections: true });
  const root = `/${randomBytes(24).toString('base64url')}/`;
  await app.register(websocket);

  app.addHook('onRequest', async (request, reply) => {
    reply.headers(HEADERS);
    // Any other name is a stranger's, which DNS was made to point here.
    if (![LOOPBACK, 'localhost'].includes(request.hostname)) await reply.code(403).send('Unexpected Host.');
  });

  app.get(root, (_request, reply) => reply.type('text/html; charset=utf-8').send(HTML));
  app.get(`${root}viewer.css`, (_request, reply) => reply.type('text/css').send(STYLE));
  app.get(`${root}viewer.js`, (_request, reply) => reply.type('text/javascript').send(script));
  app.get(root + PATHS.view, () => subject.view());
  app.get(root + PATHS.finished, () => subject.finished.then(() => subject.view()));
  for (const recording of RECORDINGS) {
    app.get(root + recording, async (_request, reply) => {
      const content = await subject.download(recording);
      return reply.type(CONTENT_TYPES[recording]).send(content);
    });
  }
  app.get(root + PATHS.screen, { websocket: true }, async (socket) => {
    const page = createWebSocketStream(socket, { allowHalfOpen: false }).on('error', () => {});
    splice(page, await subject.tunnel());
  });

  await app.listen({ host: LOOPBACK, port });
  const address = app.server.address() as AddressInfo;
  return { url: `http://${LOOPBACK}:${address.port}${root}`, close: () => app.close() };
}
