// Joins two authenticated SSH connections by passing their messages across unread. Channels, flow
// control, signals and exit codes are then between the client and OpenSSH, exactly as if direct.
//
// ssh2 has no public way to do this, and its channel API cannot relay faithfully: it drops a signal
// sent after EOF, for one. This file alone knows its internals, and the ssh tests guard an upgrade.
import type { Socket } from 'node:net';
import type { Client, Connection } from 'ssh2';
import utils from 'ssh2/lib/protocol/utils.js';

/** RFC 4250, 4.1.2: from here on, messages belong to the connection protocol. */
const FIRST_CONNECTION_MESSAGE = 80;
const GLOBAL_REQUEST = 80;

type OnPayload = (payload: Buffer) => unknown;

interface Internals {
  on(event: 'handshake', listener: () => void): unknown;
  _sock: Socket;
  _protocol: {
    _onPayload: OnPayload;
    _decipher: { _onPayload: OnPayload };
    _packetRW: {
      write: { allocStart: number; alloc(size: number): Buffer; finalize(packet: Buffer): Buffer };
    };
  };
}

/** Both connections must be uncompressed, and must not have had a message since authenticating. */
export function relay(client: Connection, pod: Client): void {
  const [near, far] = [client, pod] as unknown as [Internals, Internals];
  forward(near, far);
  forward(far, near);
}

function forward(from: Internals, to: Internals): void {
  const handleItself = from._protocol._onPayload;

  // The second is in use now. The first is for the ciphers of later key exchanges.
  from._protocol._onPayload = from._protocol._decipher._onPayload = (payload) => {
    if ((payload[0] ?? 0) < FIRST_CONNECTION_MESSAGE) return handleItself(payload);
    if (announcesHostKeys(payload) || !to._sock.writable) return undefined;

    const writer = to._protocol._packetRW.write;
    const packet = writer.alloc(payload.length);
    packet.set(payload, writer.allocStart);
    // During a key exchange ssh2 queues messages (RFC 4253, 7.1), without bound, and a peer may never finish one.
    const isSent = utils.sendPacket(to._protocol, writer.finalize(packet));
    if (!isSent || to._sock.writableNeedDrain) from._sock.pause();
    return undefined;
  };
  const resume = (): void => void from._sock.resume();
  to._sock.on('drain', resume);
  to.on('handshake', resume);
  // A paused socket would never notice its own end.
  to._sock.on('close', resume);
  from._sock.on('close', () => to._sock.destroySoon());
}

/** The pod's host keys are not the gateway's, and a client must not learn them as such. */
function announcesHostKeys(payload: Buffer): boolean {
  return payload[0] === GLOBAL_REQUEST && payload.toString('latin1', 5, 14) === 'hostkeys-';
}
