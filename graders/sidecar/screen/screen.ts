import { connect, type Socket } from 'node:net';
import { Desktop, showsNoChange } from '../../../operator/api/rfb/desktop.ts';
import { enterWithoutLogin } from '../../../operator/api/rfb/handshake.ts';
import { Peer } from '../../../operator/api/rfb/peer.ts';
import { capture, type Picture } from '../../../operator/api/rfb/picture.ts';
import { within } from '../patience.ts';
import { Recorder } from './recorder.ts';

const CONNECT_MS = 5_000;
const PAINT_MS = 10_000;
const LAST_LOOK_MS = 1_500;
/** Black on the idle page, and on no task's page. */
const TELLTALE = { x: 4, y: 600, width: 1, height: 1 };

export interface Recordings {
  screenshot?: Buffer;
  replay?: Buffer;
}

export interface Screen {
  /** Resolves once a task has replaced the idle page. */
  painted(): Promise<void>;
  startRecording(): void;
  /** Takes a last look once the agent's input has settled, and disconnects with whatever could be had. It never rejects. */
  finish(settled?: Promise<unknown>): Promise<Recordings>;
}

/** Rejects if the server is not up yet. */
export async function connectScreen(port: number, options: { replay: boolean }): Promise<Screen> {
  const sockets: Socket[] = [];

  async function join(encoding: 'raw' | 'zrle'): Promise<Desktop> {
    const socket = connect({ host: '127.0.0.1', port, noDelay: true });
    sockets.push(socket);
    const server = new Peer(socket);
    await enterWithoutLogin(server);
    return Desktop.join(server, encoding);
  }

  function disconnect(): void {
    for (const socket of sockets) socket.destroy();
  }

  async function orDisconnect<T extends object>(ms: number, work: Promise<T>, complaint: string): Promise<T> {
    try {
      const done = await within(ms, work);
      if (!done) throw new Error(`${complaint} in ${ms / 1000} s.`);
      return done;
    } catch (error) {
      disconnect();
      throw error;
    }
  }

  // A connection has one encoding: raw for the pixels that are looked at, ZRLE for those that are only kept.
  const [stills, film] = await orDisconnect(
    CONNECT_MS,
    Promise.all([join('raw'), options.replay ? join('zrle') : undefined]),
    'The screen did not answer',
  );
  let recorder: Recorder | undefined;

  return {
    async painted(): Promise<void> {
      await orDisconnect(PAINT_MS, litTelltale(stills), 'The task was not painted');
    },
    startRecording(): void {
      if (film) recorder ??= new Recorder(film);
    },
    async finish(settled): Promise<Recordings> {
      // Encoding takes about as long as the input does to settle, and most often the screen stays as it is.
      const early = within(LAST_LOOK_MS, capture(stills)).then(
        (picture) => picture && { picture, png: picture.toPng() },
        () => undefined,
      );
      await settled;
      const [screenshot, replay] = await Promise.all([
        within(
          LAST_LOOK_MS,
          early.then((still) => still && refreshed(still, stills)),
        ).catch(() => undefined),
        recorder?.stop(LAST_LOOK_MS),
      ]);
      disconnect();
      return { screenshot, replay };
    },
  };
}

async function refreshed(
  { picture, png }: { picture: Picture; png: Buffer },
  desktop: Desktop,
): Promise<Buffer> {
  desktop.request('changes');
  desktop.forceUpdate();
  const rectangles = await desktop.nextUpdate();
  return showsNoChange(rectangles) ? png : picture.update(rectangles).toPng();
}

async function litTelltale(desktop: Desktop): Promise<Picture> {
  let picture = await capture(desktop, 'all', TELLTALE);
  while (picture.pixelAt(TELLTALE.x, TELLTALE.y).every((channel) => channel === 0))
    picture = await capture(desktop, 'changes', TELLTALE);
  return picture;
}
