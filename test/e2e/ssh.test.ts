import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import ssh2 from 'ssh2';
import { digestOf } from '../../operator/api/digest.ts';
import { artifactsOf } from '../../operator/api/gateway.ts';
import { Gateway } from '../../operator/client/gateway.ts';
import { exec, logIn } from '../../operator/tools/ssh/connection.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { newKey } from '../support/keys.ts';
import { attempt, site } from '../support/site.ts';
import { forwardToGateway, holdCli, logInWithPassword, sshOptions } from '../support/ssh.ts';

const TOKEN = 's3cret';

let forward;
/** A keepalive takes half a minute to come, so this session waits for one while the other tests run. */
let idle;
beforeAll(async () => {
  forward = await forwardToGateway(site, 'ssh');
  const { rollout, host, options } = await startWithKey();
  idle = { rollout, host, log: '', session: attempt('ssh', ['-v', ...options, host, 'sleep 900 &']) };
  idle.session.stderr.on('data', (data) => (idle.log += data));
});
afterAll(async () => {
  forward.stop();
  await site.tidy();
});

const userOf = (rollout) => new URL(rollout.status.endpoints.ssh).username;

async function startWithKey(type?: string, access = {}) {
  const key = await newKey(type);
  const rollout = await site.start({ access: { ...access, sshPublicKey: key.publicKey } });
  return { rollout, key, host: `${userOf(rollout)}@127.0.0.1`, options: sshOptions(forward.port, key.file) };
}

async function startWithConnect() {
  const rollout = await site.start();
  const held = await holdCli(site, ['connect', rollout.metadata.name, '-o', 'json']);
  const { username } = new URL(JSON.parse(held.line).ssh);
  return { rollout, host: `${username}@127.0.0.1`, options: sshOptions(held.port), stop: held.stop };
}

describe.each<[string, () => Promise<any>]>([
  ["the gateway's ssh port", startWithKey],
  ['rollyard connect', startWithConnect],
])('stock clients through %s', (_name, start) => {
  let way;
  beforeAll(async () => void (way = await start()));
  afterAll(() => Promise.all([way.stop?.(), site.rollouts.delete(way.rollout)]));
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
    expect(readFileSync(join(folder, 'back')).equals(content)).toBe(true);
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
  let mine, keyless, http, gateway: Gateway;
  const others: Record<string, any> = {};
  beforeAll(async () => {
    [mine, others.rsa, others.ecdsa, keyless, http] = await Promise.all([
      startWithKey('ed25519', { tokenHash: digestOf(TOKEN) }),
      startWithKey('rsa'),
      startWithKey('ecdsa'),
      site.start(),
      forwardToGateway(site, 'http'),
    ]);
    gateway = new Gateway(async () => ({ url: `http://127.0.0.1:${http.port}`, token: TOKEN }));
  });
  afterAll(() => http.stop());

  const enter = (host: string) => attempt('ssh', [...mine.options, host, 'true']);
  const denied = { exitCode: 255, stderr: expect.stringContaining('Permission denied') };

  test.each(['rsa', 'ecdsa'])('an %s key works', async (type) => {
    const { options, host } = others[type];
    expect((await attempt('ssh', [...options, host, 'whoami'])).stdout).toBe('agent');
  });

  test('a key opens its own Rollout and no other', async () => {
    expect(await enter(mine.host)).toMatchObject({ exitCode: 0 });
    expect(await enter(idle.host)).toMatchObject(denied);
    expect(await enter(`${userOf(keyless)}@127.0.0.1`)).toMatchObject(denied);
  });

  test('knowing the public key is not enough', async () => {
    const { rollout, key } = mine;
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
    const logInTo = (rollout, password: string) => logInWithPassword(forward.port, userOf(rollout), password);
    await expect(logInTo(keyless, TOKEN)).rejects.toThrow('authentication methods failed');
    await expect(logInTo(mine.rollout, digestOf(TOKEN))).rejects.toThrow('authentication methods failed');

    const client = await logInTo(mine.rollout, TOKEN);
    const channel = await exec(client, 'echo started; exec sleep 1000');
    await once(channel, 'data');
    channel.signal('TERM');
    expect((await once(channel, 'exit')).slice(0, 2)).toEqual([null, 'SIGTERM']);
    client.end();
  });

  test('over HTTP, a token opens one tunnel', async () => {
    const { metadata, status } = mine.rollout;
    const client = await logIn(await gateway.tunnel(metadata, 'ssh'));
    expect(await text(await exec(client, 'hostname'))).toBe(`${status.podName}\n`);
    client.end();
    await expect(gateway.tunnel(keyless.metadata, 'ssh')).rejects.toMatchObject({ status: 401 });
  });

  test('grading cuts open sessions, and then neither key nor token opens anything, nor any artifact', async () => {
    const { metadata } = mine.rollout;
    const session = attempt('ssh', [...mine.options, mine.host, 'echo in; sleep 1000']);
    await once(session.stdout, 'data');
    const { artifacts } = await site.submit(mine.rollout);
    expect((await session).exitCode).toBe(255);
    expect(await enter(mine.host)).toMatchObject(denied);
    await expect(gateway.tunnel(metadata, 'ssh')).rejects.toMatchObject({ status: 409 });
    await expect(gateway.download(artifactsOf(metadata), artifacts!.log!)).rejects.toMatchObject({
      status: 401,
    });
  });
});

test('a job in the background holds an idle session open, keepalives cross it, and grading does not wait', async () => {
  await eventually(() => expect(idle.log).toContain('keepalive@openssh.com'));
  expect(await site.submit(idle.rollout)).toMatchObject({ reason: 'Submitted', reward: 0 });
  await idle.session;
});
