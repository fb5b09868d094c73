import { createServer, type RequestListener } from 'node:http';
import { Kube } from '../../../operator/kube/client.ts';
import { listening } from '../listening.ts';

/** The real client, and an API server that answers as the test says. */
export async function fakeApiServer(answer: RequestListener) {
  const server = createServer(answer);
  const url = `http://127.0.0.1:${await listening(server)}`;
  const kube = new Kube(undefined as any);
  kube.destination = async () => ({ url });
  return { kube, [Symbol.dispose]: () => server.close().closeAllConnections() };
}
