import { once } from 'node:events';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import type { Browser, ConnectOverCDPTransport, Page } from 'playwright-core';
import { WebSocket } from 'ws';
import * as z from 'zod';
import { LOOPBACK, send } from '../../api/http.ts';
import { KiB, MiB } from '../../api/limits.ts';
import { LOOPBACK_PORTS } from '../../api/sidecar.ts';
import { Line, Link, type Dial } from '../link.ts';

/** Chromium refuses any Host but an address or localhost. */
const CHROMIUM = `${LOOPBACK}:${LOOPBACK_PORTS.cdp}`;
const MAX_VERSION_BYTES = 16 * KiB;

interface Filter {
  maxMessageBytes: number;
  unwanted: readonly string[];
}

/** Playwright would keep these events, and no tool reads them. */
const FOR_TOOLS: Filter = {
  maxMessageBytes: 4 * MiB,
  unwanted: ['Runtime.consoleAPICalled', 'Runtime.exceptionThrown', 'Log.entryAdded'],
};

const crashed = new WeakSet<Page>();

const versionSchema = z.object({ webSocketDebuggerUrl: z.url() });

/** Through plain tunnels: they work from a kubeconfig too, and tell a broken browser from a broken gateway. */
export function browserLink(dial: Dial, maxBytesPerCall?: number): Link<Browser> {
  return new Link(dial, (line) => connect(line, maxBytesPerCall));
}

/** The newest tab, since that is where a link that opens one has led. */
export async function currentPage(browser: Browser): Promise<Page> {
  const [context] = browser.contexts();
  if (!context) throw new Error('The browser has no window.');
  const page = context.pages().at(-1) ?? (await context.newPage());
  if (!crashed.has(page)) return page;
  // Playwright can do nothing with a crashed tab but close it.
  const replacement = await context.newPage();
  await page.close();
  await replacement.goto(page.url());
  return replacement;
}

/** For a user's own Playwright code, which gets all that Chromium sends. */
export function connectBrowser(dial: Dial): Promise<Browser> {
  return attach(new Line(dial), { maxMessageBytes: 256 * MiB, unwanted: [] }, Infinity);
}

async function connect(line: Line, maxBytesPerCall?: number): Promise<Browser> {
  const browser = await attach(line, FOR_TOOLS, maxBytesPerCall);
  const watch = (page: Page): void => void page.once('crash', () => crashed.add(page));
  for (const context of browser.contexts()) {
    context.on('page', watch).pages().forEach(watch);
    // A dialog blocks its page, and whoever caused it meant to go on.
    context.on('dialog', (dialog) => void dialog.accept().catch(() => {}));
  }
  return browser;
}

async function attach(
  line: Line,
  { maxMessageBytes, unwanted }: Filter,
  maxBytesPerCall?: number,
): Promise<Browser> {
  // Playwright is large, and a process that never meets a browser need not load it.
  const { chromium } = await import('playwright-core');
  const path = await debuggerPath(await line.dial());
  const tunnel = await line.dial();
  const socket = new WebSocket(`ws://${CHROMIUM}${path}`, {
    createConnection: () => tunnel as Socket,
    perMessageDeflate: false,
    // Playwright loses track of a page unless its promises run between one message and the next.
    allowSynchronousEvents: false,
    maxPayload: maxMessageBytes,
  });
  socket.on('error', ({ message }) => line.hangUp(`The connection to the browser failed: ${message}.`));
  const transport = transportOver(socket, line, unwanted);
  await once(socket, 'open');
  line.watch(tunnel, maxBytesPerCall);
  return chromium.connectOverCDP(transport, { noDefaults: true });
}

async function debuggerPath(tunnel: Duplex): Promise<string> {
  try {
    const destination = { url: `http://${CHROMIUM}`, options: { createConnection: () => tunnel } };
    const response = await send(destination, { path: '/json/version' });
    if (!(Number(response.headers['content-length']) <= MAX_VERSION_BYTES)) throw new Error('Too large.');
    return new URL(versionSchema.parse(await json(response)).webSocketDebuggerUrl).pathname;
  } catch (cause) {
    throw new Error('The browser does not answer.', { cause });
  } finally {
    tunnel.destroy();
  }
}

function transportOver(socket: WebSocket, line: Line, unwanted: readonly string[]): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send: (message) => socket.send(JSON.stringify(message)),
    close: () => line.hangUp(),
  };
  line.signal.addEventListener('abort', () => transport.onclose?.());
  socket.on('close', () => line.hangUp('The browser closed.'));
  socket.on('message', (data: Buffer) => {
    try {
      const message = JSON.parse(data.toString()) as { method: string };
      if (!line.signal.aborted && !unwanted.includes(message.method)) transport.onmessage?.(message);
    } catch {
      line.hangUp('The browser sent something other than CDP.');
    }
  });
  return transport;
}
