import { SOCKET_PATH, type Action, type Receipt, type Update, type View } from '../protocol.ts';

const RECONNECT_MS = 500;

export interface Screen {
  show(view: View): void;
  /** An action is on its way, so what is shown is about to change. */
  showBusy(): void;
}

/** Connects a screen to the server, and returns the way to act. Actions wait, in order, for the socket to open. */
export function connect(screen: Screen): (action: Action) => void {
  const unsent: Action[] = [];
  let sent = 0;
  let socket = open();

  function open(): WebSocket {
    const opened = new WebSocket(SOCKET_PATH);
    let answered: number | undefined;
    sent = 0;
    opened.addEventListener('open', flush);
    opened.addEventListener('close', () => setTimeout(() => (socket = open()), RECONNECT_MS));
    opened.addEventListener('message', ({ data }: MessageEvent<string>) => {
      const { view, handled, checkpoint } = JSON.parse(data) as Update;
      // An older view would briefly undo what the user just did, such as ticking a box.
      if (handled === sent) screen.show(view);
      if (checkpoint === answered) return;
      answered = checkpoint;
      opened.send(JSON.stringify({ type: 'receipt', checkpoint } satisfies Receipt));
    });
    return opened;
  }

  function flush(): void {
    if (socket.readyState !== WebSocket.OPEN) return;
    sent += unsent.length;
    for (const action of unsent.splice(0)) socket.send(JSON.stringify(action));
  }

  return (action) => {
    unsent.push(action);
    flush();
    screen.showBusy();
  };
}
