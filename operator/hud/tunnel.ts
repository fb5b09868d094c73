import type { Socket } from 'node:net';
import { finished, type Duplex } from 'node:stream';
import * as z from 'zod';
import type { Attempt } from './attempt.ts';
import { errorFrame, paramsOf, resultFrame, type Request } from './frames.ts';
import type { Sessions } from './sessions.ts';

const LINGER_MS = 2_000;

const openParams = z.object({ capability: z.string() });

export async function serveTunnel(
  socket: Socket,
  request: Request,
  sessions: Sessions<Attempt>,
): Promise<void> {
  try {
    const params = paramsOf(openParams, request);
    const { task, capability } = sessions.behind(params.capability);
    const pod = await task.dial(capability);
    socket.write(resultFrame(request, params));
    relay(socket, pod);
  } catch (error) {
    socket.write(errorFrame(request, error));
    socket.destroySoon();
  }
}

/**
 * The way to the pod is a WebSocket, which cannot be closed in one direction. So a client that has
 * finished sending keeps it until the pod ends too, or falls silent.
 */
function relay(client: Socket, pod: Duplex): void {
  client.pipe(pod, { end: false });
  pod.pipe(client, { end: false });
  finished(pod, { writable: false }, () => client.destroySoon());
  finished(client, () => pod.destroy());
  finished(client, { writable: false }, () =>
    client.setTimeout(LINGER_MS).on('timeout', () => {
      if (client.writableLength === 0) client.destroy();
    }),
  );
}
