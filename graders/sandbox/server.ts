import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { deserialize } from 'node:v8';
import { decodeFrames, encodeFrame } from './frames.ts';
import { MAX_REQUEST_BYTES, type Reply, type Request, type Step } from './protocol.ts';

/** A step joined to the code that does it. */
export interface Handler {
  name: string;
  handle(input: unknown): Promise<unknown>;
}

export function implement<Input, Output>(
  step: Step<Input, Output>,
  work: (input: Input) => Promise<Output>,
): Handler {
  return {
    name: step.name,
    handle: (input) => work(input as Input),
  };
}

/** Serves the first caller, and resolves when it leaves, even in the middle of a step. */
export async function serve(socketPath: string, handlers: readonly Handler[]): Promise<void> {
  const socket = await acceptOne(socketPath);
  try {
    for await (const request of decodeFrames(socket, MAX_REQUEST_BYTES)) {
      void answer(deserialize(request) as Request, handlers).then((reply) =>
        socket.write(encodeFrame(JSON.stringify(reply))),
      );
    }
  } catch (error) {
    // A reset is one more way to leave.
    if (!['ECONNRESET', 'EPIPE'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** The sidecar connects before any submission exists, so nothing that runs here later can call in. */
async function acceptOne(socketPath: string): Promise<Socket> {
  const server = createServer();
  server.maxConnections = 1;
  // The sidecar is another user. The volume, not the file's mode, decides who else can call.
  server.listen({ path: socketPath, writableAll: true });
  const [socket] = (await once(server, 'connection')) as [Socket];
  server.close();
  return socket;
}

async function answer({ step, input }: Request, handlers: readonly Handler[]): Promise<Reply> {
  const handler = handlers.find(({ name }) => name === step);
  if (!handler) return { ok: false, error: 'this sandbox has no such step' };
  try {
    return { ok: true, output: await handler.handle(input) };
  } catch (error) {
    return { ok: false, error: String(error) };
  }
}
