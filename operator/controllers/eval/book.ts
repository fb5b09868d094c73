import { LRUCache } from 'lru-cache';
import { digestOf } from '../../api/digest.ts';
import { evalKeyOf, type Eval, type LedgerIndex } from '../../api/eval.ts';
import { ledgerOf, type BlobOwner } from '../../api/gateway.ts';
import type { Rollout } from '../../api/rollout.ts';
import { fetchLedger } from '../../client/evals.ts';
import type { Gateway } from '../../client/gateway.ts';
import { digestsIn, LEDGER_FORMAT, segmentsToKeep, type Ledger, type Segment } from '../../results/ledger.ts';
import type { Try } from '../../results/tries.ts';

type StoreFor = (owner: BlobOwner) => Gateway;

interface Sighting {
  rollout: Rollout;
  isGone: boolean;
  /** What its name says, once that has been read. */
  try?: Try;
}

/** What the controller holds about one unfinished Eval. All of it can be rebuilt. */
export class Book {
  /** By name. A Rollout stays here, even after its deletion, until the ledger has it. */
  readonly unrecorded = new Map<string, Sighting>();
  statusWrittenAtMs = 0;
  /** When one of its Rollouts was last seen with a pod. */
  servedAtMs = 0;
  readonly #storeFor: StoreFor;
  /** By their indexes: the committed one, one whose commit may be under way, and one that a slow reply may name. */
  readonly #ledgers = new LRUCache<string, Promise<Ledger | undefined>>({ max: 3 });

  constructor(storeFor: StoreFor) {
    this.#storeFor = storeFor;
  }

  async ledgerOf(evaluation: Eval): Promise<Ledger | undefined> {
    const index = evaluation.status.ledger;
    if (!index) return undefined;
    const key = digestsIn(index).join();
    const ledger =
      this.#ledgers.get(key) ?? fetchLedger(evaluation, this.#storeFor(ledgerOf(evaluation.metadata)));
    this.#ledgers.set(key, ledger);
    return ledger.catch((error: unknown) => {
      this.#ledgers.delete(key);
      throw error;
    });
  }

  /** Stores what the ledger has beyond the Eval's status, and gives the index that would commit it. */
  async store({ metadata, status }: Eval, ledger: Ledger): Promise<LedgerIndex> {
    const owner = ledgerOf(metadata);
    const put = async (value: object): Promise<string> => {
      const content = Buffer.from(JSON.stringify(value));
      const digest = digestOf(content);
      await this.#storeFor(owner).upload(owner, digest, content);
      return digest;
    };
    const { plan = await put(ledger.plan), segments = [] } = status.ledger ?? {};
    const added = ledger.entries.length - rowsIn(segments);
    const kept = added === 0 ? segments : segmentsToKeep(segments, added);
    const segment: Segment = { version: LEDGER_FORMAT, entries: ledger.entries.slice(rowsIn(kept)) };
    const last = added === 0 ? [] : [{ digest: await put(segment), rows: segment.entries.length }];
    const index = { plan, segments: [...kept, ...last] };
    this.#ledgers.set(digestsIn(index).join(), Promise.resolve(ledger));
    return index;
  }
}

/** The books of the Evals that are under way, by the Eval's key. */
export class Books {
  readonly #storeFor: StoreFor;
  readonly #open = new Map<string, Book>();

  constructor(storeFor: StoreFor) {
    this.#storeFor = storeFor;
  }

  open(key: string): Book {
    const book = this.#open.get(key) ?? new Book(this.#storeFor);
    this.#open.set(key, book);
    return book;
  }

  close(key: string): void {
    this.#open.delete(key);
  }

  /** The book of the Eval that a Rollout belongs to, if it is open. */
  holding(rollout: Rollout): Book | undefined {
    return this.#open.get(evalKeyOf(rollout) ?? '');
  }

  isUnrecorded(rollout: Rollout): boolean {
    return this.holding(rollout)?.unrecorded.has(rollout.metadata.name) ?? false;
  }
}

function rowsIn(segments: LedgerIndex['segments']): number {
  return segments.reduce((sum, { rows }) => sum + rows, 0);
}
