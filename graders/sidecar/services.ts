import { once } from 'node:events';
import { connect } from 'node:net';
import { HttpError, httpUrl, send } from '../../operator/api/http.ts';
import type { SidecarSettings } from '../../operator/api/sidecar.ts';

const PROBE_MS = 5_000;

/** Resolves if the service is ready now. */
export async function reachService({ port, readyPath }: SidecarSettings['services'][number]): Promise<void> {
  if (readyPath === undefined) {
    const socket = connect({ host: '127.0.0.1', port });
    await once(socket, 'connect', { signal: AbortSignal.timeout(PROBE_MS) }).finally(() => socket.destroy());
    return;
  }
  try {
    const destination = { url: httpUrl('127.0.0.1', port), options: { agent: false } };
    (await send(destination, { path: readyPath, timeoutMs: PROBE_MS })).destroy();
  } catch (error) {
    // A redirect, as to a login page, comes from an app that is up.
    if (!(error instanceof HttpError && error.status < 400)) throw error;
  }
}
