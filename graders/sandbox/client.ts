import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { serialize } from 'node:v8';
import { Fault } from '../../operator/api/result.ts';
import { decodeFrames, encodeFrame } from './frames.ts';
import { MAX_REPLY_BYTES, MAX_REQUEST_BYTES, replySchema, type Request, type Step } from './protocol.ts';

const CONNECT_RETRY_MS = 20;
const REPLY_MARGIN_MS = 5_000;

/** The connection was lost, or a reply was malformed. */
export class SandboxGone extends Error {}

/** A step gave no reply within its limit and a margin. */
export class SandboxHung extends Error {}

export interface Sandbox {
  readonly connected: boolean;
  /**
   * Runs a step once earlier ones have ended. A step that throws rejects with a `Fault`. After
   * `SandboxGone` or `SandboxHung` the connection is closed.
   */
  run<Input, Output>(step: Step<Input, Output>, input: Input): Promise<Output>;
  /** Ends the connection, and with it the sandbox's process. */
  close(): void;
}

/** Waits for as long as it takes the sandbox to listen. */
export async function connectSandbox(socketPath: string): Promise<Sandbox> {
  for (;;) {
    const socket = connect(socketPath);
    try {
      await once(socket, 'connect');
      return new Connection(socket);
    } catch {
      await sleep(CONNECT_RETRY_MS);
    }
  }
}

/** Trusts nothing that it reads, since a submission may have taken over the other end. */
class Connection implements Sandbox {
  readonly #socket: Socket;
  readonly #replies: AsyncGenerator<Buffer, void>;
  #lastStep: Promise<unknown> = Promise.resolve();

  constructor(socket: Socket) {
    // An error between steps is reported by the next read.
    this.#socket = socket.on('error', () => {});
    this.#replies = decodeFrames(socket, MAX_REPLY_BYTES);
  }

  get connected(): boolean {
    return this.#socket.readable;
  }

  run<Input, Output>(step: Step<Input, Output>, input: Input): Promise<Output> {
    const output = this.#lastStep.then(() => this.#exchange(step, input));
    this.#lastStep = output.catch(() => {});
    return output;
  }

  close(): void {
    this.#socket.destroy();
  }

  async #exchange<Input, Output>(step: Step<Input, Output>, input: Input): Promise<Output> {
    const request = encodeFrame(serialize({ step: step.name, input } satisfies Request));
    if (request.length > MAX_REQUEST_BYTES) {
      throw new Fault('GraderError', `The input of ${step.name} is over ${MAX_REQUEST_BYTES} bytes.`);
    }
    const timer = setTimeout(() => {
      this.#socket.destroy(new SandboxHung(`The sandbox did not finish ${step.name} in time.`));
    }, step.limitMs + REPLY_MARGIN_MS);
    try {
      this.#socket.write(request);
      const reply = replySchema.parse(JSON.parse(String((await this.#replies.next()).value)));
      if (!reply.ok) throw new Fault('GraderError', `${step.name} failed: ${reply.error}`);
      return step.output.parse(reply.output);
    } catch (cause) {
      if (cause instanceof Fault) throw cause;
      this.close();
      if (cause instanceof SandboxHung) throw cause;
      throw new SandboxGone(`The sandbox gave no valid reply to ${step.name}.`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}
