// The page's end of operator/gateway/api/terminal.ts. It brings xterm with it, so it is loaded only when needed.
import { FitAddon } from '@xterm/addon-fit';
import { Terminal as Xterm } from '@xterm/xterm';
import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { socketUrl } from '../gateway.ts';
import type { Connection } from './connection.ts';
import { divertInlineStyles } from './inline-styles.ts';

function connect(target: HTMLElement, { path, onClose }: Connection): () => void {
  const stopDiverting = divertInlineStyles();
  const { fontFamily, backgroundColor: background, color: foreground } = getComputedStyle(target);
  const terminal = new Xterm({
    fontFamily,
    fontSize: 13,
    theme: { background, foreground },
    // What is printed here may be an agent's, so it does not get to offer links.
    linkHandler: { activate() {} },
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(target);

  const socket = Object.assign(new WebSocket(socketUrl(path)), { binaryType: 'arraybuffer' });
  function send(data: string | Uint8Array<ArrayBuffer>): void {
    if (socket.readyState === WebSocket.OPEN) socket.send(data);
  }
  const observer = new ResizeObserver(() => {
    fit.fit();
    send(JSON.stringify({ cols: terminal.cols, rows: terminal.rows }));
  });
  socket.onopen = () => {
    observer.observe(target);
    terminal.focus();
  };
  socket.onmessage = ({ data }: MessageEvent<ArrayBuffer>) =>
    terminal.write(new Uint8Array(data), () => send(JSON.stringify({ drawn: data.byteLength })));
  socket.onclose = ({ reason }) => onClose(reason);
  terminal.onData((keys) => send(new TextEncoder().encode(keys)));

  return () => {
    observer.disconnect();
    socket.close();
    terminal.dispose();
    stopDiverting();
  };
}

export function Terminal(connection: Connection): VNode {
  const target = useRef<HTMLDivElement>(null);
  useEffect(() => (target.current ? connect(target.current, connection) : undefined), [connection.path]);
  return (
    <div class="console">
      <div ref={target} />
    </div>
  );
}
