import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterEach, expect, test } from '@jest/globals';
import { Endpoints } from '../../../graders/sidecar/endpoints.ts';
import { listening } from '../listening.ts';

const server = createServer();
afterEach(() => void server.removeAllListeners('connection').close());

async function endpointsThat(greet) {
  let count = 0;
  const port = await listening(
    server.on('connection', (socket) =>
      greet(
        socket.on('error', () => {}),
        ++count,
      ),
    ),
  );
  return new Endpoints({ ssh: port, cdp: port, rfb: port });
}

test.each<[any, string[]]>([
  ['ssh', ['hello 1', 'hello 2']],
  ['rfb', ['hello 2', 'hello 3']],
])('callers of %s each get a connection of their own, with its greeting unread', async (capability, want) => {
  const endpoints = await endpointsThat((socket, count) => socket.write(`hello ${count}`));
  await endpoints.reach(capability);
  for (const greeting of want) {
    const socket = endpoints.dial(capability);
    expect(String(await once(socket, 'data'))).toBe(greeting);
    socket.destroy();
  }
});

test('an endpoint that hangs up has not answered', async () => {
  const endpoints = await endpointsThat((socket) => socket.end());
  await expect(endpoints.reach('ssh')).rejects.toThrow('hung up');
});
