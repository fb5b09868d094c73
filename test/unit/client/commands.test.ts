import { connect } from 'node:net';
import { expect, test } from '@jest/globals';
import ssh2 from 'ssh2';
import { Commands } from '../../../operator/client/commands.ts';
import { listening } from '../listening.ts';

test('a command is killed if its caller gives up while it starts', async () => {
  const caller = new AbortController();
  const signalled = Promise.withResolvers<string>();
  const hostKeys = [ssh2.utils.generateKeyPairSync('ed25519').private];
  const pod = new ssh2.Server({ hostKeys }, (client) => {
    client.on('error', () => {}).on('authentication', (context) => context.accept());
    client.on('session', (acceptSession) =>
      acceptSession()
        .on('signal', (_accept, _reject, { name }) => signalled.resolve(name))
        .on('exec', (accept) => {
          caller.abort(new Error('Gone.'));
          accept();
        }),
    );
  });
  const port = await listening(pod);
  const commands = new Commands(async () => connect(port, '127.0.0.1'));

  try {
    await expect(commands.exec('sleep infinity', { signal: caller.signal })).rejects.toThrow('Gone.');
    expect(await signalled.promise).toBe('KILL');
  } finally {
    commands.close();
    pod.close();
  }
});
