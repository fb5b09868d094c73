import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import type { Receipt, Update, View } from './protocol.ts';
import type { Session } from './session.ts';

/** Long enough for input that is on its way through the display and the browser to reach a page. */
const QUIET_MS = 25;

interface Page {
  socket: WebSocket;
  handled: number;
  /** The last checkpoint that it answered. */
  checkpoint: number;
  /** The ping behind an update that it has yet to read. */
  unread?: string;
}

/** The open pages: takes their actions in order, and keeps each one showing the session's state. */
export class Pages {
  readonly #pages = new Set<Page>();
  /** The pages that are owed an update, longest waiting first. */
  readonly #outdated = new Set<Page>();
  readonly #progress = new EventEmitter();
  #session?: Session;
  #checkpoint = 0;
  #actions = 0;
  #awaitingTurn = false;

  get view(): View {
    return this.#session?.state ?? null;
  }

  admit(socket: WebSocket): void {
    const page: Page = { socket, handled: 0, checkpoint: -1 };
    this.#pages.add(page);
    socket.on('message', (data: Buffer) => this.#receive(page, parseJson(data)));
    socket.on('pong', (data) => {
      if (String(data) === page.unread) page.unread = undefined;
      this.#awaitTurn();
    });
    socket.on('error', () => socket.terminate());
    socket.on('close', () => {
      this.#pages.delete(page);
      this.#outdated.delete(page);
      this.#progress.emit('progress');
    });
    this.#outdated.add(page);
    this.#awaitTurn();
  }

  /** Resolves once some page shows the session, or the idle shell if there is none. */
  async show(session: Session | undefined, signal: AbortSignal): Promise<void> {
    this.#session = session;
    await this.#reachCheckpoint('some', signal);
  }

  /** Resolves once no page has input left to send, or when the signal fires, whatever the pages do. */
  async drain(signal: AbortSignal): Promise<void> {
    try {
      let actionsBefore: number;
      do {
        actionsBefore = this.#actions;
        await sleep(QUIET_MS, undefined, { signal });
        await this.#reachCheckpoint('every', signal);
      } while (this.#actions > actionsBefore);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async #reachCheckpoint(quorum: 'some' | 'every', signal: AbortSignal): Promise<void> {
    const wanted = ++this.#checkpoint;
    this.#updateAll();
    while (!this.#pages.values()[quorum](({ checkpoint }) => checkpoint >= wanted)) {
      await once(this.#progress, 'progress', { signal });
    }
  }

  #receive(page: Page, message: unknown): void {
    if (isReceipt(message)) {
      page.checkpoint = message.checkpoint;
      this.#progress.emit('progress');
      return;
    }
    page.handled++;
    this.#actions++;
    this.#session?.act(message);
    this.#updateAll();
  }

  #updateAll(): void {
    for (const page of this.#pages) this.#outdated.add(page);
    this.#awaitTurn();
  }

  /** One update for each turn of the event loop, however many pages and actions there are. */
  #awaitTurn(): void {
    if (this.#awaitingTurn) return;
    this.#awaitingTurn = true;
    setImmediate(() => {
      this.#awaitingTurn = false;
      // A page that reads slowly skips states, and queues none.
      const page = this.#outdated.values().find(({ unread }) => !unread);
      if (!page) return;
      this.#update(page);
      this.#awaitTurn();
    });
  }

  #update(page: Page): void {
    const update: Update = { view: this.view, handled: page.handled, checkpoint: this.#checkpoint };
    this.#outdated.delete(page);
    page.socket.send(JSON.stringify(update));
    // The kernel would take megabytes for a page that never reads, and count them as the sidecar's memory.
    page.unread = randomUUID();
    page.socket.ping(page.unread);
  }
}

function parseJson(data: Buffer): unknown {
  try {
    return JSON.parse(data.toString());
  } catch {
    return undefined;
  }
}

function isReceipt(message: unknown): message is Receipt {
  const candidate = message as Partial<Receipt> | null | undefined;
  return candidate?.type === 'receipt' && typeof candidate.checkpoint === 'number';
}
