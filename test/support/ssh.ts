import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { execa } from 'execa';
import ssh2 from 'ssh2';
import { splice } from '../../operator/api/streams.ts';
import { PATIENCE_MS } from './eventually.ts';
import type { Site } from './site.ts';

/** Options under which stock clients ask nothing, and read none of the user's files. */
export function sshOptions(port: number, keyFile?: string) {
  const settings = [
    `Port=${port}`,
    'BatchMode=yes',
    'IdentitiesOnly=yes',
    `IdentityFile=${keyFile ?? 'none'}`,
    'StrictHostKeyChecking=no',
    'UserKnownHostsFile=/dev/null',
    'LogLevel=ERROR',
  ];
  return ['-F', '/dev/null', ...settings.flatMap((setting) => ['-o', setting])];
}

export function logInWithPassword(port: number, username: string, password: string) {
  return new Promise<ssh2.Client>((resolve, reject) => {
    const client = new ssh2.Client().on('error', reject).on('ready', () => resolve(client));
    client.connect({ host: '127.0.0.1', port, username, password, readyTimeout: PATIENCE_MS });
  });
}

/** Starts a program that holds a port open, and resolves once it has printed which. */
export async function holdPort(program: string, args: string[]) {
  const child = execa(program, args, { reject: false, stdin: 'ignore' });
  const line = await new Promise<string>((resolve, reject) => {
    child.stdout.once('data', (data) => resolve(String(data)));
    void child.then(({ stderr }) => reject(new Error(stderr)));
  });
  const port = Number(/127\.0\.0\.1:(\d+)/.exec(line)![1]);
  return { port, line, ended: () => child, stop: () => void child.kill() };
}

/** The same for a command of the CLI, in a site's namespace. */
export function holdCli(site: Site, args: string[]) {
  return holdPort('rollyard', ['-n', site.namespace, ...args]);
}

type GatewayPort = 'ssh' | 'http' | 'https' | 'rfb';

export function portForward(site: Site, port: GatewayPort) {
  return holdPort('kubectl', [
    '-n',
    site.system,
    'port-forward',
    `service/${site.release}-gateway`,
    `:${port}`,
  ]);
}

/** Gives each connection a port-forward of its own, since kubectl exits when any one of its connections is reset. */
export async function forwardToGateway(site: Site, port: GatewayPort) {
  const sockets = new Set<Socket>();
  async function relay(socket: Socket) {
    sockets.add(socket.on('error', () => {}));
    const forward = await portForward(site, port);
    const onward = connect(forward.port, '127.0.0.1').on('close', forward.stop);
    if (socket.destroyed) onward.destroy();
    socket.on('close', () => onward.destroySoon());
    splice(socket, onward);
  }
  const server = createServer((socket) => void relay(socket)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    stop: () => {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
