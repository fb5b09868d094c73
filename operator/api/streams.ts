import { pipeline, type Duplex } from 'node:stream';

/** Joins two connections, with backpressure. When either fails, both are closed, which is all there is to do. */
export function splice(one: Duplex, other: Duplex): void {
  pipeline(one, other, () => {});
  pipeline(other, one, () => {});
}
