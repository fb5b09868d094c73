import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { folderWith } from './folders.ts';
import type { Site } from './site.ts';

export async function newKey(type = 'ed25519') {
  const file = join(folderWith(), 'key');
  await execa('ssh-keygen', ['-q', '-t', type, '-N', '', '-f', file]);
  return { file, publicKey: readFileSync(`${file}.pub`, 'utf8') };
}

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

export function forwardToGateway(site: Site, port: 'ssh' | 'http') {
  return holdPort('kubectl', [
    '-n',
    site.system,
    'port-forward',
    `service/${site.release}-gateway`,
    `:${port}`,
  ]);
}
