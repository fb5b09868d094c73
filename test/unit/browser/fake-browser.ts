import { once } from 'node:events';
import { createServer } from 'node:http';
import { WebSocket, WebSocketServer } from 'ws';
import { SOCKET_PATH, type Update } from '../../../graders/browser/protocol.ts';
import { listening } from '../listening.ts';

/** The page's side of the protocol, without a document. */
export class FakePage {
  readonly socket: WebSocket;
  update?: Update;
  /** Runs before each receipt, where a real page handles the input that it already has. */
  beforeReceipt = () => {};

  constructor(url: string) {
    this.socket = new WebSocket(new URL(SOCKET_PATH, url));
    this.socket.on('message', (data: Buffer) => {
      const answered = this.update?.checkpoint;
      this.update = JSON.parse(data.toString()) as Update;
      if (this.update.checkpoint === answered) return;
      this.beforeReceipt();
      this.send({ type: 'receipt', checkpoint: this.update.checkpoint });
    });
  }

  send(message: unknown): void {
    this.socket.send(JSON.stringify(message));
  }

  async viewAfter(actions: number) {
    while (this.update?.handled !== actions) await once(this.socket, 'message');
    return this.update.view;
  }
}

/** DevTools with one tab, which appears only after the first question. */
export async function fakeBrowser() {
  const methods: string[] = [];
  const navigation = Promise.withResolvers<{ url: string; page: FakePage }>();
  let questions = 0;
  const server = createServer((request, response) => {
    const tab = { type: 'page', webSocketDebuggerUrl: `ws://${request.headers.host}/tab` };
    response.end(JSON.stringify(questions++ === 0 ? [] : [tab]));
  });
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data: Buffer) => {
      const { id, method, params } = JSON.parse(data.toString());
      methods.push(method);
      if (method === 'Page.navigate') {
        const url = params.url.replace('localhost', '127.0.0.1');
        navigation.resolve({ url, page: new FakePage(url) });
      }
      socket.send(JSON.stringify({ method: 'Page.someEvent' }));
      socket.send(JSON.stringify({ id, result: {} }));
    }),
  );
  const port = await listening(server);
  return { port, methods, navigated: navigation.promise, close: () => server.close() };
}
