// A session is idle, working or parked. Its task leaves it exactly once: taken for grading, or cancelled.
import type { Capability } from '../api/environment.ts';
import { newBinding, newSessionId, type Binding } from './bindings.ts';
import { RpcError } from './frames.ts';

export interface Cancellable {
  /** Never rejects. */
  cancel(): Promise<void>;
}

export interface Session {
  readonly id: string;
  readonly bindings: ReadonlyMap<Capability, Binding>;
}

export interface SessionSettings {
  capabilities: readonly Capability[];
  clientKey: string;
  parkSeconds: number;
}

type State<T> = { kind: 'idle'; task?: never } | { kind: 'working'; task: T } | Parked<T>;
type Parked<T> = { kind: 'parked'; task: T; expiry: NodeJS.Timeout };

export class Sessions<T extends Cancellable> {
  readonly #settings: SessionSettings;
  readonly #states = new Map<Session, State<T>>();
  readonly #byBinding = new Map<string, { session: Session; capability: Capability }>();
  readonly #parked = new Map<string, Session>();
  readonly #cancellations = new Set<Promise<void>>();

  constructor(settings: SessionSettings) {
    this.#settings = settings;
  }

  connect(): Session {
    const { capabilities, clientKey } = this.#settings;
    const bindings = new Map(capabilities.map((each) => [each, newBinding(each, clientKey)]));
    const session = { id: newSessionId(), bindings };
    for (const [capability, { name }] of bindings) this.#byBinding.set(name, { session, capability });
    this.#states.set(session, { kind: 'idle' });
    return session;
  }

  /** The session that the connection has from now on. Its own id is a heartbeat. */
  resume(current: Session, id: string): Session {
    if (id === current.id) return current;
    const session = this.#parked.get(id);
    const task = session && this.#states.get(session)?.task;
    if (!task) throw new RpcError('session', `Session "${id}" is unknown, expired or still connected.`);
    this.#move(session, { kind: 'working', task });
    this.#discard(this.#move(current));
    return session;
  }

  start(session: Session, begin: () => T): T {
    if (!this.#states.has(session)) throw new Error('The server is stopping.');
    const task = begin();
    this.#discard(this.#move(session, { kind: 'working', task }));
    return task;
  }

  /** The session's own task, or else the only parked one. */
  takeForGrading(session: Session): T {
    const own = this.#release(session);
    if (own) return own;
    const [parked, another] = this.#parked.values();
    if (another)
      throw new RpcError('session', `${this.#parked.size} tasks are parked. Say hello with a session_id.`);
    const task = parked && this.#move(parked);
    if (!task) throw new RpcError('session', 'There is no task to grade.');
    return task;
  }

  async cancel(session: Session): Promise<void> {
    const task = this.#release(session);
    if (task) await this.#cancel(task);
  }

  disconnect(session: Session): void {
    const task = this.#states.get(session)?.task;
    if (!task) return void this.#move(session);
    const expiry = setTimeout(() => this.#discard(this.#move(session)), this.#settings.parkSeconds * 1000);
    this.#move(session, { kind: 'parked', task, expiry });
  }

  /** Where a binding's name leads. */
  behind(name: string): { task: T; capability: Capability } {
    const found = this.#byBinding.get(name);
    if (!found) throw new Error(`No session has the capability "${name}".`);
    const task = this.#states.get(found.session)?.task;
    if (!task) throw new Error(`The session with the capability "${name}" has no task.`);
    return { task, capability: found.capability };
  }

  /** Resolves once every task is cancelled. */
  async close(): Promise<void> {
    for (const session of this.#states.keys()) this.#discard(this.#move(session));
    await Promise.all(this.#cancellations);
  }

  #release(session: Session): T | undefined {
    return this.#states.has(session) ? this.#move(session, { kind: 'idle' }) : undefined;
  }

  /** Gives the task that the session had. Without a next state, the session is forgotten. */
  #move(session: Session, next?: State<T>): T | undefined {
    const last = this.#states.get(session);
    if (last?.kind === 'parked') clearTimeout(last.expiry);
    if (next?.kind === 'parked') this.#parked.set(session.id, session);
    else this.#parked.delete(session.id);
    if (next) this.#states.set(session, next);
    else {
      this.#states.delete(session);
      for (const { name } of session.bindings.values()) this.#byBinding.delete(name);
    }
    return last?.task;
  }

  #discard(task: T | undefined): void {
    if (task) void this.#cancel(task);
  }

  #cancel(task: T): Promise<void> {
    const cancellation = task.cancel().finally(() => this.#cancellations.delete(cancellation));
    this.#cancellations.add(cancellation);
    return cancellation;
  }
}
