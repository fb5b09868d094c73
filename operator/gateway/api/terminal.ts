// A shell for a page. Binary messages are the terminal's bytes, both ways, and text ones are the page's notes.
import { EventEmitter, once } from 'node:events';
import type { Writable } from 'node:stream';
import { promisify } from 'node:util';
import type { FastifyRequest } from 'fastify';
import type { ClientChannel, PseudoTtyOptions } from 'ssh2';
import type { WebSocket } from 'ws';
import * as z from 'zod';
import { HttpError } from '../../api/http.ts';
import { inMiB, KiB, MiB } from '../../api/limits.ts';
import { logIn } from '../../tools/ssh/connection.ts';
import type { Cluster } from '../cluster.ts';
import { named, parsed, TO_ACT } from '../requests.ts';
import type { Attachments } from './attachments.ts';
import { ROLLOUT, type Api } from './context.ts';

/** A browser reads its socket however far behind the page is, so the page says what it has drawn. */
export const MAX_UNDRAWN_BYTES = 128 * KiB;
/** To stop reading instead would stop those notes too, and a shell that echoes would never go on. */
const MAX_UNREAD_BYTES = 4 * MiB;
/** What it takes to hold a message, however short. */
const BYTES_PER_MESSAGE = 256;

const CLOSE = { normal: 1000, invalid: 1007, tooBig: 1009 };

const length = z.int().min(1).max(0xffff);
const noteSchema = z.union([z.object({ cols: length, rows: length }), z.object({ drawn: z.int().min(0) })]);

export function serveTerminal(api: Api, { pods }: Cluster, attachments: Attachments): void {
  const shells = new WeakMap<FastifyRequest, [ClientChannel, Writable]>();

  // Before the upgrade, so that a refusal is an ordinary HTTP error.
  async function preHandler(request: FastifyRequest): Promise<void> {
    if (!request.ws) throw new HttpError(400, 'A terminal is a WebSocket.');
    const { rollout } = await attachments.to(parsed(named, request.params));
    const tunnel = await pods.dial(rollout, 'ssh');
    if (request.socket.destroyed) tunnel.destroy();
    request.socket.once('close', () => tunnel.destroy());
    const client = await logIn(tunnel);
    const open = promisify<PseudoTtyOptions, ClientChannel>(client.shell.bind(client));
    shells.set(request, [await open({ term: 'xterm-256color' }), tunnel]);
  }

  api.get(
    `${ROLLOUT}/terminal`,
    { websocket: true, config: { needs: TO_ACT }, schema: { hide: true }, preHandler },
    async (socket, request) => {
      const shell = shells.get(request);
      if (shell) await relay(socket, ...shell);
    },
  );
}

/** Resolves once either end has gone. */
export async function relay(page: WebSocket, shell: ClientChannel, tunnel: Writable): Promise<void> {
  const drawing = new EventEmitter();
  let undrawn = 0;
  let unread = 0;

  function type(keys: Buffer): void {
    const bytes = keys.length + BYTES_PER_MESSAGE;
    unread += bytes;
    shell.write(keys, () => (unread -= bytes));
  }

  function heed(text: string): void {
    try {
      const note = noteSchema.parse(JSON.parse(text));
      if ('cols' in note) return shell.setWindow(note.rows, note.cols, 0, 0);
      undrawn -= note.drawn;
      drawing.emit('progress');
    } catch {
      page.close(CLOSE.invalid, 'A text message must be JSON, with cols and rows, or with drawn.');
    }
  }

  page.on('message', (data: Buffer, isBinary) => {
    if (unread + tunnel.writableLength > MAX_UNREAD_BYTES)
      page.close(CLOSE.tooBig, `The shell has left over ${inMiB(MAX_UNREAD_BYTES)} of input unread.`);
    else if (isBinary) type(data);
    else heed(String(data));
  });
  page.once('close', () => drawing.emit('progress'));
  shell.on('error', () => {});

  for await (const output of shell as AsyncIterable<Buffer>) {
    undrawn += output.length;
    await new Promise((sent) => page.send(output, sent));
    while (undrawn > MAX_UNDRAWN_BYTES && page.readyState === page.OPEN) await once(drawing, 'progress');
    if (page.readyState !== page.OPEN) return;
  }
  page.close(CLOSE.normal, 'The shell has ended.');
}
