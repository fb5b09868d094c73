import type { Duplex } from 'node:stream';
import pRetry, { AbortError } from 'p-retry';
import { messageOf } from '../api/errors.ts';
import { SEVERED } from '../api/gateway.ts';
import { hasStatus, HttpError } from '../api/http.ts';
import { MiB } from '../api/limits.ts';
import { Fault } from '../api/result.ts';
import { GatewayDown } from './tool.ts';

/** The Rollout is over, or its sidecar does not answer. Any other refusal is the gateway's own trouble. */
const REFUSALS_ABOUT_THE_POD = [404, 409, 410, 502];
/** Longer than a tunnel's own limit, so that a silent gateway is never taken for a silent pod. */
const CONNECT_MS = 40_000;
/** A pod restarts a server that was killed within a second or two. */
const RETRIES = { retries: 5, minTimeout: 200, maxRetryTime: 5_000 };
const MAX_BYTES_PER_CALL = 16 * MiB;

/** For a tunnel that did not open. */
export function isOutage(error: unknown): boolean {
  return !hasStatus(error, ...REFUSALS_ABOUT_THE_POD);
}

export type Dial = () => Promise<Duplex>;

/** Rejects as soon as the signal aborts, whatever becomes of the work. */
function unlessAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** The tunnels of one connection to a pod. They all end together. */
export class Line {
  readonly #dial: Dial;
  readonly #life = new AbortController();
  readonly signal: AbortSignal = this.#life.signal;
  #receivedBytes = 0;

  constructor(dial: Dial) {
    this.#dial = dial;
  }

  /** The pod has no say in whether a tunnel opens, so this is the one source of `GatewayDown`. */
  async dial(): Promise<Duplex> {
    const tunnel = await this.#dial().catch((error: unknown) => {
      if (!isOutage(error)) throw error;
      throw new GatewayDown(`The gateway cannot be reached: ${messageOf(error)}`, { cause: error });
    });
    const destroy = (): void => void tunnel.destroy();
    this.signal.addEventListener('abort', destroy);
    tunnel.on('error', () => {}).once('close', () => this.signal.removeEventListener('abort', destroy));
    // Nobody knows how far a call under way has got, so it can neither be made again nor be blamed on the agent.
    tunnel.once(SEVERED, () =>
      this.#life.abort(new Fault('GatewayUnavailable', 'The gateway was lost in mid-call.')),
    );
    if (this.signal.aborted) destroy();
    this.signal.throwIfAborted();
    return tunnel;
  }

  /** Hangs up when a tunnel ends or floods. For one that a library is already reading. */
  watch(tunnel: Duplex, maxBytesPerCall = MAX_BYTES_PER_CALL): void {
    const lose = (): void => this.hangUp('The connection was lost.');
    tunnel.on('end', lose).on('close', lose);
    tunnel.on('data', ({ length }: Buffer) => {
      this.#receivedBytes += length;
      if (this.#receivedBytes > maxBytesPerCall) this.hangUp('The environment sent too much.');
    });
  }

  /** Gives up on the work if the line ends, and ends the line if the work takes too long. */
  async within<T>(limitMs: number, work: Promise<T>): Promise<T> {
    this.#receivedBytes = 0;
    const timer = setTimeout(() => this.hangUp('The environment did not answer in time.'), limitMs);
    try {
      return await unlessAborted(this.signal, work);
    } finally {
      clearTimeout(timer);
    }
  }

  hangUp(reason = 'The connection was closed.'): void {
    this.#life.abort(new Error(`${reason} The next call will connect again.`));
  }
}

/** A connection that is made when first used, and again once it is lost. */
export class Link<Peer> {
  readonly #dial: Dial;
  readonly #connect: (line: Line) => Promise<Peer>;
  readonly #life = new AbortController();
  #current?: { line: Line; peer: Promise<Peer> };

  constructor(dial: Dial, connect: (line: Line) => Promise<Peer>) {
    this.#dial = dial;
    this.#connect = connect;
  }

  async use<T>(signal: AbortSignal, limitMs: number, work: (peer: Peer) => Promise<T>): Promise<T> {
    const { line, peer } = await pRetry(() => unlessAborted(signal, this.#open()), {
      ...RETRIES,
      signal,
      shouldRetry: ({ error }) => !(error instanceof GatewayDown || error instanceof HttpError),
    });
    return unlessAborted(signal, line.within(limitMs, work(peer)));
  }

  close(): void {
    this.#life.abort(new AbortError('The tools have been closed.'));
    this.#current?.line.hangUp();
  }

  async #open(): Promise<{ line: Line; peer: Peer }> {
    this.#life.signal.throwIfAborted();
    if (!this.#current || this.#current.line.signal.aborted) {
      const line = new Line(this.#dial);
      this.#current = { line, peer: line.within(CONNECT_MS, this.#connect(line)) };
      this.#current.peer.catch(() => line.hangUp());
    }
    const { line, peer } = this.#current;
    return { line, peer: await peer };
  }
}
