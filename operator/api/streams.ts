import { pipeline, type Duplex, type Transform } from 'node:stream';

/** Joins two connections, with backpressure. When either fails, both are closed, which is all there is to do. */
export function splice(one: Duplex, other: Duplex, filterFromOne?: Transform): void {
  // `pipeline` would throw.
  if (one.destroyed || other.destroyed) return [one, other].forEach((end) => end.destroy());
  pipeline(filterFromOne ? [one, filterFromOne, other] : [one, other], () => {});
  pipeline(other, one, () => {});
}
