// A small VNC client, which drives a desktop as a computer-use agent would.
import type { Duplex } from 'node:stream';
import { Desktop, type Rectangle } from '../../operator/api/rfb/desktop.ts';
import { chooseSecurity, enterWithoutLogin, requireAdmission } from '../../operator/api/rfb/handshake.ts';
import { Peer } from '../../operator/api/rfb/peer.ts';
import { capture, type Picture } from '../../operator/api/rfb/picture.ts';
import { CLIENT_MESSAGE, SECURITY, u16, u32, utf8, VENCRYPT_VERSION } from '../../operator/api/rfb/wire.ts';

export const KEYS = { tab: 0xff09, enter: 0xff0d, left: 0xff51, up: 0xff52, right: 0xff53, down: 0xff54 };

const LEFT_BUTTON = 1;
const UNICODE_KEYSYMS = 0x0100_0000;

export interface Login {
  user: string;
  password: string;
}

export interface Viewer {
  width: number;
  height: number;
  press(keysym: number): void;
  type(text: string): void;
  click(x: number, y: number): void;
  /** The server has handled all earlier input by the time this resolves. One at a time. */
  screenshot(): Promise<Picture>;
  /** The whole screen as it arrives, in any encoding. */
  frame(): Promise<Rectangle[]>;
  close(): void;
}

function keysymOf(character: string): number {
  if (character === '\n') return KEYS.enter;
  if (character === '\t') return KEYS.tab;
  const codePoint = character.codePointAt(0)!;
  return codePoint <= 0xff ? codePoint : UNICODE_KEYSYMS + codePoint;
}

async function logIn(server: Peer, login: Login): Promise<void> {
  await chooseSecurity(server, SECURITY.veNCrypt);
  await server.skip(VENCRYPT_VERSION.length);
  server.send(VENCRYPT_VERSION);
  if ((await server.u8()) !== 0) throw new Error('The server refused the version of VeNCrypt.');
  await server.skip(4 * (await server.u8()));
  const [user, password] = [utf8(login.user), utf8(login.password)];
  server.send([...[SECURITY.plain, user.length, password.length].flatMap(u32), ...user, ...password]);
  await requireAdmission(server);
}

/** Rejects with the server's reason if it refuses. */
export async function connectViewer(
  stream: Duplex,
  login?: Login,
  encoding: 'raw' | 'zrle' = 'raw',
): Promise<Viewer> {
  const server = new Peer(stream);
  const desktop = await (login ? logIn(server, login) : enterWithoutLogin(server))
    .then(() => Desktop.join(server, encoding))
    .catch((error: unknown) => {
      stream.destroy();
      throw error;
    });

  function press(keysym: number): void {
    server.send([1, 0].flatMap((down) => [CLIENT_MESSAGE.key, down, 0, 0, ...u32(keysym)]));
  }

  return {
    width: desktop.screen.width,
    height: desktop.screen.height,
    press,
    type(text) {
      for (const character of text) press(keysymOf(character));
    },
    click(x, y) {
      server.send(
        [0, LEFT_BUTTON, 0].flatMap((held) => [CLIENT_MESSAGE.pointer, held, ...u16(x), ...u16(y)]),
      );
    },
    screenshot: () => capture(desktop),
    frame() {
      desktop.request('all');
      return desktop.nextUpdate();
    },
    close: () => void stream.end(() => stream.destroy()),
  };
}
