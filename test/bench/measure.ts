import { setTimeout as sleep } from 'node:timers/promises';
import { keyOf, type KubeObject, type Resource } from '../../operator/api/meta.ts';
import { Cache } from '../../operator/kube/cache.ts';
import { percentile } from '../support/percentile.ts';
import { kube, site } from '../support/site.ts';
import { times } from '../support/times.ts';

export { percentile };

const PAUSE_MS = 300;

/** One measure and its floor, in milliseconds. */
export type Pair = [measure: number, floor: number];

export interface Row {
  name: string;
  floor: string;
  /** The most that the ratio of the medians may be. */
  target?: number;
  /** The same for the measure's 90th percentile, against the floor's median. */
  p90Target?: number;
  samples: number;
  sample(): Promise<Pair>;
  tidy?(): Promise<void>;
}

/** Times something after an idle pause, which is the same for a measure and its floor. */
export async function timed<T>(work: () => Promise<T>, pauseMs = PAUSE_MS): Promise<[ms: number, result: T]> {
  await sleep(pauseMs);
  const startedMs = performance.now();
  const result = await work();
  return [performance.now() - startedMs, result];
}

/** The medians of several pairs, for a sample whose setting up costs more than its measuring. */
export async function medianPair(count: number, sample: () => Promise<Pair>) {
  const pairs = await times(count, sample, 1);
  return [0, 1].map((side) =>
    percentile(
      pairs.map((pair) => pair[side]!),
      0.5,
    ),
  ) as Pair;
}

/** A client that is already watching a kind, as a trainer would be. */
export async function watching<T extends KubeObject>(resource: Resource<T>) {
  const cache = new Cache(kube, resource, [{ namespace: site.namespace }]);
  await cache.start({ onError: console.error });
  return async ({ metadata }: KubeObject, test: (object: T) => boolean) => {
    const object = await cache.until(keyOf(metadata), test, 120_000);
    if (!object || !test(object)) throw new Error(`Gave up on ${metadata.name}: ${JSON.stringify(object)}`);
    return object;
  };
}
