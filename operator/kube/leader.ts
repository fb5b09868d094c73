import { setTimeout as sleep } from 'node:timers/promises';
import type { ObjectName } from '../api/meta.ts';
import type { Kube } from './client.ts';
import { LEASES, type Lease } from './resources.ts';

interface Candidate {
  lease: ObjectName;
  identity: string;
  durationMs: number;
  onError(error: unknown): void;
}

/** Leadership only saves wasted work: every write is safe with two leaders too. */
export class Election {
  readonly #kube: Kube;
  readonly #candidate: Candidate;
  /** The last version seen, and when. Expiry is judged on our own clock, as the holder's may differ. */
  #seen: { lease: Lease; atMs: number } | undefined;
  #resigned = false;

  constructor(kube: Kube, candidate: Candidate) {
    this.#kube = kube;
    this.#candidate = candidate;
  }

  /** Resolves on becoming the leader. */
  async win(): Promise<void> {
    while ((await this.#try()) !== 'ours') await sleep(this.#candidate.durationMs / 15);
  }

  /** Renews the lease, and resolves once another holds it. An outage deposes nobody. */
  async hold(): Promise<void> {
    do await sleep(this.#candidate.durationMs / 3);
    while ((await this.#try()) !== 'theirs');
  }

  /** Lets a successor take over at once. */
  async resign(): Promise<void> {
    this.#resigned = true;
    const lease = await this.#kube.get(LEASES, this.#candidate.lease);
    if (lease?.spec?.holderIdentity === this.#candidate.identity) await this.#write(lease, '');
  }

  async #try(): Promise<'ours' | 'theirs' | 'unknown'> {
    const { lease: name, identity, durationMs } = this.#candidate;
    try {
      const lease =
        (await this.#kube.get(LEASES, name)) ??
        (await this.#kube.create(LEASES, name.namespace, { metadata: name }));
      if (lease.metadata.resourceVersion !== this.#seen?.lease.metadata.resourceVersion) {
        this.#seen = { lease, atMs: performance.now() };
      }
      const holder = lease.spec?.holderIdentity;
      const isHeld = holder && holder !== identity && performance.now() - this.#seen.atMs < durationMs;
      if (isHeld || this.#resigned) return 'theirs';
      await this.#write(lease, identity);
      return 'ours';
    } catch (error) {
      this.#candidate.onError(error);
      return 'unknown';
    }
  }

  async #write({ metadata }: Lease, holderIdentity: string): Promise<void> {
    const spec = {
      holderIdentity,
      leaseDurationSeconds: Math.ceil(this.#candidate.durationMs / 1000),
      // The API wants microseconds.
      renewTime: new Date().toISOString().replace('Z', '000Z'),
    };
    await this.#kube.replace(LEASES, { metadata, spec });
  }
}
