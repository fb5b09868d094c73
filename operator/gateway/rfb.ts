import { createServer, type Server, type Socket } from 'node:net';
import type { Logger } from 'pino';
import { rolloutOfLogin } from '../api/gateway.ts';
import { keyOf } from '../api/meta.ts';
import { enterWithoutLogin } from '../api/rfb/handshake.ts';
import { Peer } from '../api/rfb/peer.ts';
import {
  minorVersionOf,
  SECURITY,
  SECURITY_RESULT,
  u32,
  utf8,
  VENCRYPT_VERSION,
  VERSION,
  withLength,
} from '../api/rfb/wire.ts';
import { isOpen, type Rollout } from '../api/rollout.ts';
import { splice } from '../api/streams.ts';
import { isTokenOf } from './access.ts';
import { endingWith, type Pods } from './pods.ts';

/** Long enough for a person to fill in a viewer's dialog. */
const LOGIN_GRACE_MS = 60_000;
const MAX_CREDENTIAL_BYTES = 1024;

const NEEDS_PLAIN =
  'Log in with VeNCrypt Plain over RFB 3.8, or use `rollyard connect`, which needs no login.';
/** The same whatever was wrong, so that it tells a stranger nothing. */
const WRONG_LOGIN =
  'Access denied. The user is NAME.NAMESPACE of a Ready Rollout, and the password its token.';
const POD_UNREACHABLE = "The Rollout's screen does not answer.";

/** Ends a login with the last words that the protocol allows at that point. */
class Refusal extends Error {
  readonly reply: number[];

  constructor(reply: number[]) {
    super('The login was refused.');
    this.reply = reply;
  }
}

function failed(reason: string): Refusal {
  return new Refusal([...u32(SECURITY_RESULT.failed), ...withLength(reason)]);
}

async function agreeOnPlain(viewer: Peer): Promise<void> {
  viewer.send(utf8(VERSION));
  const minor = minorVersionOf(await viewer.text(VERSION.length));
  // Before 3.8, only an empty offer of security types can give a reason. In 3.3 that takes four bytes.
  if (minor < 8) throw new Refusal([...(minor === 3 ? u32(0) : [0]), ...withLength(NEEDS_PLAIN)]);

  viewer.send([1, SECURITY.veNCrypt]);
  if ((await viewer.u8()) !== SECURITY.veNCrypt) throw failed(NEEDS_PLAIN);

  viewer.send(VENCRYPT_VERSION);
  if (!(await viewer.read(2)).equals(Buffer.from(VENCRYPT_VERSION)))
    throw new Refusal([SECURITY_RESULT.failed]);

  viewer.send([SECURITY_RESULT.ok, 1, ...u32(SECURITY.plain)]);
  if ((await viewer.u32()) !== SECURITY.plain) throw failed(NEEDS_PLAIN);
}

/** The port for stock VNC viewers. The user name picks the Rollout, and its token opens it. */
export function rfbServer(pods: Pods, log: Logger): Server {
  async function authenticate(viewer: Peer): Promise<Rollout> {
    await agreeOnPlain(viewer);
    const userBytes = await viewer.u32();
    const passwordBytes = await viewer.u32();
    if (Math.max(userBytes, passwordBytes) > MAX_CREDENTIAL_BYTES) throw failed(WRONG_LOGIN);
    const user = await viewer.text(userBytes);
    const password = await viewer.text(passwordBytes);
    const rollout = await pods.find(rolloutOfLogin(user));
    if (!rollout || !isOpen(rollout) || !isTokenOf(rollout, password)) throw failed(WRONG_LOGIN);
    return rollout;
  }

  async function reachScreen(rollout: Rollout, socket: Socket): Promise<Socket> {
    try {
      const tunnel = endingWith(socket, await pods.dial(rollout, 'rfb'));
      await enterWithoutLogin(new Peer(tunnel));
      return tunnel;
    } catch (err) {
      log.warn({ err, rollout: keyOf(rollout.metadata) }, 'An rfb connection did not reach its pod');
      throw failed(POD_UNREACHABLE);
    }
  }

  async function welcome(socket: Socket): Promise<void> {
    const grace = setTimeout(() => socket.destroy(), LOGIN_GRACE_MS);
    socket.once('close', () => clearTimeout(grace));
    const viewer = new Peer(socket);
    try {
      const tunnel = await reachScreen(await authenticate(viewer), socket);
      clearTimeout(grace);
      viewer.send(u32(SECURITY_RESULT.ok));
      splice(socket, tunnel);
    } catch (error) {
      if (error instanceof Refusal) viewer.send(error.reply);
      // Closing with input unread would reset the connection, and could lose the reason.
      socket.end().resume();
    }
  }

  return createServer({ noDelay: true, keepAlive: true }, (socket) => void welcome(socket));
}
