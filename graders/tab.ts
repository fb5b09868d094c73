import { on, once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { WebSocket } from 'ws';
import { Fault } from '../operator/api/result.ts';

const POLL_MS = 20;

interface Target {
  type: string;
  webSocketDebuggerUrl: string;
}

interface Reply {
  id?: number;
  result: Record<string, unknown>;
  error?: { message: string };
}

/** Chromium's first tab, over the DevTools protocol. The signal bounds everything that is done with it. */
export class Tab {
  readonly #socket: WebSocket;
  readonly #signal: AbortSignal;
  #lastId = 0;

  private constructor(socket: WebSocket, signal: AbortSignal) {
    this.#socket = socket;
    this.#signal = signal;
  }

  static async attach(devToolsPort: number, signal: AbortSignal): Promise<Tab> {
    const { webSocketDebuggerUrl } = await firstTab(devToolsPort, signal);
    const socket = new WebSocket(webSocketDebuggerUrl, { perMessageDeflate: false });
    socket.on('error', () => socket.terminate());
    await once(socket, 'open', { signal });
    return new Tab(socket, signal);
  }

  async send(method: string, params: object = {}): Promise<Reply['result']> {
    const id = ++this.#lastId;
    this.#socket.send(JSON.stringify({ id, method, params }));
    for await (const [data] of on(this.#socket, 'message', { signal: this.#signal, close: ['close'] })) {
      const reply = JSON.parse(String(data)) as Reply;
      if (reply.id !== id) continue;
      if (reply.error) throw new Error(`Chromium refused ${method}: ${reply.error.message}`);
      return reply.result;
    }
    throw new Error(`Chromium hung up during ${method}.`);
  }

  detach(): void {
    this.#socket.close();
  }
}

/** Resolves once the document has loaded and been painted. */
const PAINTED = `new Promise((resolve) => {
  const paint = () => requestAnimationFrame(() => requestAnimationFrame(resolve));
  if (document.readyState === 'complete') paint();
  else addEventListener('load', paint);
})`;

/** Shows a Task's own web app, with the keyboard in it. */
export async function openPage(devToolsPort: number, url: string, signal: AbortSignal): Promise<void> {
  const tab = await Tab.attach(devToolsPort, signal);
  try {
    const { errorText } = await tab.send('Page.navigate', { url });
    if (errorText) throw new Fault('InvalidTask', `The browser cannot open ${url}: ${errorText as string}`);
    await tab.send('Page.bringToFront');
    // A page that redirects by script takes the waiting with it.
    await pRetry(() => tab.send('Runtime.evaluate', { expression: PAINTED, awaitPromise: true }), {
      retries: 5,
      minTimeout: POLL_MS,
      signal,
    });
  } catch (error) {
    throw signal.aborted ? new Fault('InvalidTask', `${url} did not finish loading.`) : error;
  } finally {
    tab.detach();
  }
}

/** DevTools may answer before the tab exists. */
async function firstTab(port: number, signal: AbortSignal): Promise<Target> {
  for (;;) {
    const request = get({ host: '127.0.0.1', port, path: '/json/list', agent: false, signal });
    const [response] = (await once(request, 'response')) as [IncomingMessage];
    const tab = ((await json(response)) as Target[]).find(({ type }) => type === 'page');
    if (tab) return tab;
    await sleep(POLL_MS, undefined, { signal });
  }
}
