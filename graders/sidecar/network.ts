import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Several at once, so that one lost packet does not pass for a firewall. */
const PROBES = 3;
const MIN_SILENCE_MS = 200;

async function accepts(host: string, port: number, signal: AbortSignal): Promise<boolean> {
  const socket = connect({ host, port, signal });
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/**
 * Whether a forbidden port stays unreachable while an allowed one on the same host answers.
 * Policies drop packets silently, so the allowed port shows how long an answer would take.
 * It is tried before and after, so that an outage does not pass for a firewall either.
 */
export async function isBlocked(
  host: string,
  port: number,
  reachAllowed: () => Promise<unknown>,
): Promise<boolean> {
  const startedMs = performance.now();
  await reachAllowed();
  const silenceMs = Math.max(MIN_SILENCE_MS, 2 * (performance.now() - startedMs));

  const done = new AbortController();
  const probes = Array.from({ length: PROBES }, () => accepts(host, port, done.signal));
  try {
    await Promise.race([Promise.all(probes), sleep(silenceMs)]);
    await reachAllowed();
  } finally {
    done.abort();
  }
  return !(await Promise.all(probes)).includes(true);
}
