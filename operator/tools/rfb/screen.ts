import { setTimeout as sleep } from 'node:timers/promises';
import { Desktop } from '../../api/rfb/desktop.ts';
import { enterWithoutLogin } from '../../api/rfb/handshake.ts';
import { Peer } from '../../api/rfb/peer.ts';
import { Picture } from '../../api/rfb/picture.ts';
import { decodeZrle } from '../../api/rfb/zrle.ts';
import { Link, type Dial, type Line } from '../link.ts';

const CALL_MS = 20_000;
/** Shorter than the blink of a caret. */
const QUIET_MS = 300;
const MAX_SETTLE_MS = 3_000;

export interface Action {
  perform(desktop: Desktop): void | Promise<void>;
  takesMs?: number;
}

/**
 * Acts, and gives a PNG of the screen once it is still. One connection acts and watches for changes. Another
 * then needs only its first update, so pixels exist only for a moment, and nothing outlives the call.
 */
export async function actAndLook(dial: Dial, action: Action, signal: AbortSignal): Promise<Buffer> {
  const link = new Link(dial, (line) => Promise.all([join(line), join(line)]));
  try {
    return await link.use(signal, CALL_MS + (action.takesMs ?? 0), async ([actor, camera]) => {
      await action.perform(actor);
      await settle(actor);
      return pictureOf(camera);
    });
  } finally {
    link.close();
  }
}

/** A PNG of the screen as it is, still or not. */
export async function look(dial: Dial, signal: AbortSignal): Promise<Buffer> {
  const link = new Link(dial, join);
  return link.use(signal, CALL_MS, pictureOf).finally(() => link.close());
}

async function pictureOf(camera: Desktop): Promise<Buffer> {
  camera.request('all');
  return new Picture(camera.screen, decodeZrle(camera.screen, await camera.nextUpdate())).toPng();
}

async function join(line: Line): Promise<Desktop> {
  const server = new Peer(await line.dial());
  await enterWithoutLogin(server);
  return Desktop.join(server, 'zrle');
}

async function settle(desktop: Desktop): Promise<void> {
  // The answer to this shows that the server has taken all the input before it.
  desktop.request('all');
  await desktop.nextUpdate();
  const deadlineMs = performance.now() + MAX_SETTLE_MS;
  for (let changed = true; changed && performance.now() < deadlineMs;) {
    desktop.request('changes');
    changed = await Promise.race([desktop.nextUpdate().then(() => true), sleep(QUIET_MS, false)]);
  }
}
