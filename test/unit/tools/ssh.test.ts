import { PassThrough, Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import { runInWorkspace } from '../../../operator/tools/ssh/connection.ts';

test.each([
  ['exits with 255 has failed, like any other', 255, 'It failed: a complaint'],
  ['is killed was cut off', null, 'It was cut off.'],
  ['loses its connection was cut off', undefined, 'It was cut off.'],
])('a command that %s', async (_name, code, message) => {
  const channel = Object.assign(new PassThrough({ emitClose: false }), {
    stderr: Readable.from(['a complaint']),
  });
  channel.on('end', () => channel.emit('close', code));
  const client: any = { exec: (_command, _options, started) => started(undefined, channel) };
  await expect(runInWorkspace(client, 'It', 'command')).rejects.toThrow(message);
});
