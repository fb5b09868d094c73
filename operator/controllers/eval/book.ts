import { LRUCache } from 'lru-cache';
import { digestOf } from '../../api/digest.ts';
import type { Eval, LedgerIndex } from '../../api/eval.ts';
import { ledgerOf, type BlobOwner } from '../../api/gateway.ts';
import type { Rollout } from '../../api/rollout.ts';
import { fetchLedger } from '../../client/evals.ts';
import type { Gateway } from '../../client/gateway.ts';
import { LEDGER_FORMAT, segmentsToKeep, type Ledger, type Segment } from '../../results/ledger.ts';
import type { Try } from '../../results/tries.ts';

export interface Sighting {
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
  readonly #gatewayFor: (owner: BlobOwner) => Gateway;
  /** By their indexes: the committed one, one whose commit may be under way, and one that a slow reply may name. */
  readonly #ledgers = new LRUCache<string, Promise<Ledger | undefined>>({ max: 3 });

  constructor(gatewayFor: (owner: BlobOwner) => Gateway) {
    this.#gatewayFor = gatewayFor;
  }

  async ledgerOf(evaluation: Eval): Promise<Ledger | undefined> {
    const index = evaluation.status.ledger;
    if (!index) return undefined;
    const key = keyOf(index);
    const ledger =
      this.#ledgers.get(key) ?? fetchLedger(evaluation, this.#gatewayFor(ledgerOf(evaluation.metadata)));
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
      await this.#gatewayFor(owner).upload(owner, digest, content);
      return digest;
    };
    const { plan = await put(ledger.plan), segments = [] } = status.ledger ?? {};
    const added = ledger.entries.length - rowsIn(segments);
    const kept = added === 0 ? segments : segmentsToKeep(segments, added);
    const segment: Segment = { version: LEDGER_FORMAT, entries: ledger.entries.slice(rowsIn(kept)) };
    const last = added === 0 ? [] : [{ digest: await put(segment), rows: segment.entries.length }];
    const index = { plan, segments: [...kept, ...last] };
    this.#ledgers.set(keyOf(index), Promise.resolve(ledger));
    return index;
  }
}

function keyOf({ plan, segments }: LedgerIndex): string {
  return [plan, ...segments.map(({ digest }) => digest)].join();
}

function rowsIn(segments: LedgerIndex['segments']): number {
  return segments.reduce((sum, { rows }) => sum + rows, 0);
}
