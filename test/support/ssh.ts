import { execa } from 'execa';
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

export function forwardToGateway(site: Site, port: 'ssh' | 'http' | 'rfb') {
  return holdPort('kubectl', [
    '-n',
    site.system,
    'port-forward',
    `service/${site.release}-gateway`,
    `:${port}`,
  ]);
}
