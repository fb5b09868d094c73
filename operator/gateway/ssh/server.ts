import { createServer, type Server, type Socket } from 'node:net';
import type { Logger } from 'pino';
import ssh2, { type AuthContext, type AuthenticationType, type Connection } from 'ssh2';
import { rolloutOfLogin } from '../../api/gateway.ts';
import { keyOf } from '../../api/meta.ts';
import { isOpen } from '../../api/rollout.ts';
import { logIn } from '../../tools/ssh/connection.ts';
import { endingWith, type Pods } from '../pods.ts';
import { proofIn } from './credentials.ts';
import { relay } from './relay.ts';

const LOGIN_GRACE_MS = 60_000;
const MAX_ATTEMPTS = 20;
const METHODS: AuthenticationType[] = ['publickey', 'password'];

// The pod's OpenSSH sends the keepalives. Replies to ours would be relayed to it, unasked for.
Object.assign(ssh2.Server, { KEEPALIVE_CLIENT_INTERVAL: 0 });

/** The user name picks the Rollout, and `spec.access` says what opens it. */
export function sshServer(hostKey: string, pods: Pods, log: Logger): Server {
  async function authenticate(client: Connection, socket: Socket, attempt: AuthContext): Promise<void> {
    const rollout = attempt.method === 'none' ? undefined : await pods.find(rolloutOfLogin(attempt.username));
    const proof = rollout && isOpen(rollout) ? proofIn(attempt, rollout) : 'wrong';
    if (!rollout || proof === 'wrong') return attempt.reject(METHODS);
    if (proof === 'offered') return attempt.accept();

    const tunnel = endingWith(socket, await pods.dial(rollout, 'ssh'));
    await logIn(tunnel, (pod) => {
      relay(client, pod);
      attempt.accept();
    });
  }

  function welcome(client: Connection, socket: Socket, onLogin: () => void): void {
    let attempts = 0;
    client.on('error', () => socket.destroy());
    client.on('ready', onLogin);
    client.on('authentication', (attempt) => {
      if (++attempts > MAX_ATTEMPTS) return void socket.destroy();
      authenticate(client, socket, attempt).catch((err: unknown) => {
        log.warn(
          { err, rollout: keyOf(rolloutOfLogin(attempt.username)) },
          'An ssh connection did not reach its pod',
        );
        client.end();
      });
    });
  }

  const server = new ssh2.Server({ hostKeys: [hostKey], algorithms: { compress: ['none'] } });
  const arrivals = new Map<string, { socket: Socket; grace: NodeJS.Timeout }>();
  server.on('connection', (client, { ip, port }) => {
    const arrival = arrivals.get(`${ip} ${port}`);
    if (arrival) welcome(client, arrival.socket, () => clearTimeout(arrival.grace));
  });

  return createServer({ noDelay: true, keepAlive: true }, (socket) => {
    const peer = `${socket.remoteAddress} ${socket.remotePort}`;
    const grace = setTimeout(() => socket.destroy(), LOGIN_GRACE_MS);
    arrivals.set(peer, { socket, grace });
    socket.on('close', () => {
      clearTimeout(grace);
      arrivals.delete(peer);
    });
    server.injectSocket(socket);
  });
}
