import type { Socket } from 'node:net';
import * as z from 'zod';
import { messageOf } from '../api/errors.ts';
import { API_VERSION } from '../api/meta.ts';
import { Attempt, type Backend } from './attempt.ts';
import { choose, listing, type Catalogue } from './catalogue.ts';
import { errorFrame, fits, paramsOf, readRequest, resultFrame, RpcError, type Request } from './frames.ts';
import type { Session, Sessions } from './sessions.ts';

const helloParams = z.object({ session_id: z.string().nullish() });
const startParams = z.object({ id: z.string(), args: z.record(z.string(), z.unknown()).nullish() });
const gradeParams = z.object({ answer: z.unknown().optional() });

/** One control connection. Its requests are answered in order. */
export class Control {
  readonly #backend: Backend & Catalogue;
  readonly #sessions: Sessions<Attempt>;
  #session: Session;

  constructor(backend: Backend & Catalogue, sessions: Sessions<Attempt>) {
    this.#backend = backend;
    this.#sessions = sessions;
    this.#session = sessions.connect();
  }

  async serve(socket: Socket, first: Request): Promise<void> {
    for (let request: Request | undefined = first; request;) {
      // Reading ahead shows whether the client hangs up while it waits.
      const next = readRequest(socket);
      const reply = await this.#reply(request, next);
      await new Promise((resolve) => socket.write(reply, resolve));
      request = request.method === 'bye' ? undefined : await next;
    }
    this.#sessions.disconnect(this.#session);
    socket.destroySoon();
  }

  async #reply(request: Request, next: Promise<Request | undefined>): Promise<string> {
    try {
      return resultFrame(request, await this.#call(request, next));
    } catch (error) {
      this.#backend.say(`rollyard: ${messageOf(error)}`);
      return errorFrame(request, error);
    }
  }

  async #call(request: Request, next: Promise<Request | undefined>): Promise<object> {
    switch (request.method) {
      case 'hello':
        return this.#hello(paramsOf(helloParams, request));
      case 'tasks.list':
        return listing(this.#backend);
      case 'tasks.start':
        return this.#start(paramsOf(startParams, request), next);
      case 'tasks.grade':
        return this.#grade(paramsOf(gradeParams, request));
      case 'tasks.cancel':
        await this.#sessions.cancel(this.#session);
        return { cancelled: true };
      case 'bye':
        await this.#sessions.cancel(this.#session);
        return { goodbye: true };
      default:
        throw new RpcError('method', `A control session has no method "${request.method}".`);
    }
  }

  /** It asks the cluster nothing, since a heartbeat has only five seconds. */
  #hello({ session_id }: z.infer<typeof helloParams>): object {
    this.#session = this.#sessions.resume(this.#session, session_id ?? this.#session.id);
    return {
      session_id: this.#session.id,
      env: { name: this.#backend.environment, version: API_VERSION },
      bindings: [...this.#session.bindings.values()],
    };
  }

  async #start(
    { id, args }: z.infer<typeof startParams>,
    next: Promise<Request | undefined>,
  ): Promise<object> {
    const choice = await choose(this.#backend, id, args ?? {});
    const attempt = this.#sessions.start(this.#session, () => new Attempt(this.#backend, choice));
    try {
      const result = { prompt: await Promise.race([attempt.ready(), hangUp(next)]) };
      if (!fits(result)) throw new Error(`The prompt of Task "${choice.task}" does not fit in a frame.`);
      return result;
    } catch (error) {
      await this.#sessions.cancel(this.#session);
      throw error;
    }
  }

  #grade({ answer }: z.infer<typeof gradeParams>): Promise<object> {
    const text = typeof answer === 'string' ? answer : JSON.stringify(answer ?? undefined);
    return this.#sessions.takeForGrading(this.#session).grade(text);
  }
}

/** Nobody could come back to a task whose prompt they never saw, so it is not worth parking. */
function hangUp(next: Promise<Request | undefined>): Promise<never> {
  return new Promise((_resolve, reject) => {
    void next.then((request) => request ?? reject(new Error('The client left before its task was ready.')));
  });
}
