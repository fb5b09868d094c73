import { createHash, randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import ssh2 from 'ssh2';
import { digestOf } from '../../operator/api/digest.ts';
import { Gateway } from '../../operator/client/gateway.ts';
import { exec, logIn } from '../../operator/tools/ssh/connection.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { newKey } from '../support/keys.ts';
import { attempt, site } from '../support/site.ts';
import { forwardToGateway, holdPort, sshOptions } from '../support/ssh.ts';

let forward;
beforeAll(async () => void (forward = await forwardToGateway(site, 'ssh')));
afterAll(() => forward.stop());

const userOf = (rollout) => new URL(rollout.status.endpoints.ssh).username;

async function startWithKey(type?: string) {
  const key = await newKey(type);
  const rollout = await site.start({ access: { sshPublicKey: key.publicKey } });
  return { rollout, key, host: `${userOf(rollout)}@127.0.0.1`, options: sshOptions(forward.port, key.file) };
}

async function startWithConnect() {
  const { metadata } = await site.start();
  const held = await holdPort('rollyard', ['-n', site.namespace, 'connect', metadata.name, '-o', 'json']);
  const { username } = new URL(JSON.parse(held.line).ssh);
  return { host: `${username}@127.0.0.1`, options: sshOptions(held.port), stop: held.stop };
}

function logInWithPassword(username: string, password: string) {
  return new Promise<ssh2.Client>((resolve, reject) => {
    const client = new ssh2.Client().on('error', reject).on('ready', () => resolve(client));
    client.connect({ host: '127.0.0.1', port: forward.port, username, password });
  });
}

describe.each<[string, () => Promise<any>]>([
  ["the gateway's ssh port", startWithKey],
  ['rollyard connect', startWithConnect],
])('stock clients through %s', (_name, start) => {
  let way;
  beforeAll(async () => void (way = await start()));
  afterAll(() => Promise.all([way.stop?.(), site.tidy()]));
  const ssh = (args: string[], input?: string) =>
    attempt('ssh', [...way.options, way.host, ...args], { input });

  test('a command has its own stdin, stdout, stderr and exit code', async () => {
    expect(await ssh(['pwd; tr a-z A-Z; echo oops >&2; exit 42'], 'quiet')).toMatchObject({
      stdout: '/workspace\nQUIET',
      stderr: 'oops',
      exitCode: 42,
    });
  });

  test('floods on both streams arrive whole', async () => {
    const { stdout, stderr } = await ssh(['yes | head -c 9000001 >&2 & yes | head -c 9000001; wait']);
    expect([stdout.length, stderr.length]).toEqual([9000001, 9000001]);
  });

  test('there is a terminal on request, and Ctrl-C in it is a signal', async () => {
    expect((await ssh(['-tt', 'tty'])).stdout).toMatch(/^\/dev\/pts\/\d+/);
    const script = 'trap "echo caught; exit 7" INT; echo waiting; while :; do sleep 0.1; done';
    const child = attempt('ssh', [...way.options, '-tt', way.host, script], { stdin: 'pipe' });
    await once(child.stdout, 'data');
    child.stdin.write('\x03');
    expect(await child).toMatchObject({ stdout: expect.stringContaining('caught'), exitCode: 7 });
  });

  test('a command that dies by a signal ends ssh with 255', async () => {
    expect((await ssh(['kill -KILL $$'])).exitCode).toBe(255);
  });

  test('scp moves 200 MB there and back, across key exchanges', async () => {
    const content = randomBytes(200_000_000);
    const folder = folderWith({ big: content });
    const scp = (from, to) => attempt('scp', [...way.options, '-o', 'RekeyLimit=64M', from, to]);
    expect(await scp(join(folder, 'big'), `${way.host}:big`)).toMatchObject({ exitCode: 0 });
    expect(await scp(`${way.host}:big`, join(folder, 'back'))).toMatchObject({ exitCode: 0 });
    expect(
      createHash('sha256')
        .update(readFileSync(join(folder, 'back')))
        .digest('hex'),
    ).toBe(digestOf(content).slice('sha256:'.length));
  });

  test('sftp and rsync write files', async () => {
    const folder = folderWith({ 'one.sv': 'one', 'deep/two.sv': 'two' });
    const sftp = await attempt('sftp', [...way.options, '-b', '-', way.host], {
      input: `put ${folder}/one.sv first\n`,
    });
    const rsync = await attempt('rsync', [
      '-az',
      '-e',
      `ssh ${way.options.join(' ')}`,
      `${folder}/`,
      `${way.host}:sources/`,
    ]);
    expect([sftp, rsync]).toMatchObject([{ exitCode: 0 }, { exitCode: 0 }]);
    expect((await ssh(['cat first sources/deep/two.sv'])).stdout).toBe('onetwo');
  });

  test('a port in the pod can be forwarded', async () => {
    const child = attempt('ssh', [...way.options, '-W', '127.0.0.1:2222', way.host], { stdin: 'pipe' });
    expect(String(await once(child.stdout, 'data'))).toMatch(/^SSH-2.0-OpenSSH/);
    child.kill();
    await child;
  });
});

describe('credentials', () => {
  afterEach(() => site.tidy());

  test.each(['rsa', 'ecdsa'])('an %s key works', async (type) => {
    const { options, host } = await startWithKey(type);
    expect((await attempt('ssh', [...options, host, 'whoami'])).stdout).toBe('agent');
  });

  test('a key opens its own Rollout and no other, until grading, which also cuts open sessions', async () => {
    const [mine, other, keyless] = await Promise.all([startWithKey(), startWithKey(), site.start()]);
    const enter = (host) => attempt('ssh', [...mine.options, host, 'true']);
    const denied = { exitCode: 255, stderr: expect.stringContaining('Permission denied') };
    expect(await enter(mine.host)).toMatchObject({ exitCode: 0 });
    expect(await enter(other.host)).toMatchObject(denied);
    expect(await enter(`${userOf(keyless)}@127.0.0.1`)).toMatchObject(denied);

    const session = attempt('ssh', [...mine.options, mine.host, 'echo in; sleep 1000']);
    await once(session.stdout, 'data');
    await site.submit(mine.rollout);
    expect((await session).exitCode).toBe(255);
    expect(await enter(mine.host)).toMatchObject(denied);
  });

  test('knowing the public key is not enough', async () => {
    const { rollout, key } = await startWithKey();
    const forger: any = ssh2.utils.parseKey(readFileSync((await newKey()).file));
    forger.getPublicSSH = () => (ssh2.utils.parseKey(key.publicKey) as any).getPublicSSH();
    const client = new ssh2.Client();
    const username = userOf(rollout);
    client.connect({
      host: '127.0.0.1',
      port: forward.port,
      username,
      authHandler: [{ type: 'publickey', username, key: forger }],
    });
    await expect(once(client, 'ready')).rejects.toThrow('authentication methods failed');
  });

  test('a token is a password for one Rollout, and signals reach its commands', async () => {
    const [mine, other] = await Promise.all([
      site.start({ access: { tokenHash: digestOf('s3cret') } }),
      site.start(),
    ]);
    await expect(logInWithPassword(userOf(other), 's3cret')).rejects.toThrow('authentication methods failed');
    await expect(logInWithPassword(userOf(mine), digestOf('s3cret'))).rejects.toThrow(
      'authentication methods failed',
    );

    const client = await logInWithPassword(userOf(mine), 's3cret');
    const channel = await exec(client, 'echo started; exec sleep 1000');
    await once(channel, 'data');
    channel.signal('TERM');
    expect((await once(channel, 'exit')).slice(0, 2)).toEqual([null, 'SIGTERM']);
    client.end();
  });

  test('over HTTP, a token opens one tunnel and no artifact', async () => {
    const [mine, other] = await Promise.all([
      site.start({ access: { tokenHash: digestOf('s3cret') } }),
      site.start(),
    ]);
    const http = await forwardToGateway(site, 'http');
    const gateway = new Gateway(async () => ({ url: `http://127.0.0.1:${http.port}`, token: 's3cret' }));
    try {
      const client = await logIn(await gateway.tunnel(mine.metadata, 'ssh'));
      expect(await text(await exec(client, 'hostname'))).toBe(`${mine.status.podName}\n`);
      await expect(gateway.tunnel(other.metadata, 'ssh')).rejects.toMatchObject({ status: 401 });

      const { artifacts } = await site.submit(mine);
      await expect(gateway.tunnel(mine.metadata, 'ssh')).rejects.toMatchObject({ status: 409 });
      const owner = { namespace: site.namespace, kind: 'rollouts', id: mine.metadata.uid } as const;
      await expect(gateway.download(owner, artifacts!.log!)).rejects.toMatchObject({ status: 401 });
    } finally {
      http.stop();
    }
  });
});

test('a job in the background holds an idle session open, keepalives cross it, and grading does not wait', async () => {
  const { rollout, host, options } = await startWithKey();
  const session = attempt('ssh', ['-v', ...options, host, 'sleep 900 &']);
  let log = '';
  session.stderr.on('data', (data) => (log += data));
  await eventually(async () => expect(log).toContain('keepalive@openssh.com'));
  expect(await site.submit(rollout)).toMatchObject({ reason: 'Submitted', reward: 0 });
  await session;
  await site.tidy();
});
