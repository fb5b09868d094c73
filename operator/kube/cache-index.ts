import { keyOf, type KubeObject } from '../api/meta.ts';
import type { Cache } from './cache.ts';

/** A cache's objects, grouped by something about them. Make it before the cache starts. */
export class Index<T extends KubeObject> {
  readonly #groups = new Map<string, Map<string, T>>();
  readonly #groupOfKey = new Map<string, string>();
  readonly #groupOf: (object: T) => string | undefined;

  constructor(cache: Cache<T>, groupOf: (object: T) => string | undefined) {
    this.#groupOf = groupOf;
    cache.onChange((object, change) => this.#file(object, change === 'gone' ? undefined : groupOf(object)));
  }

  /** In the order in which they joined the group. */
  get(group: string): T[] {
    return [...this.values(group)];
  }

  values(group: string): IteratorObject<T> {
    return (this.#groups.get(group) ?? []).values();
  }

  count(group: string): number {
    return this.#groups.get(group)?.size ?? 0;
  }

  /** For cached objects whose group depends on something else, which has changed. */
  refile(objects: readonly T[]): void {
    for (const object of objects) this.#file(object, this.#groupOf(object));
  }

  #file(object: T, group: string | undefined): void {
    const key = keyOf(object.metadata);
    const former = this.#groupOfKey.get(key);
    if (former !== undefined && former !== group) {
      const members = this.#groups.get(former);
      members?.delete(key);
      if (members?.size === 0) this.#groups.delete(former);
      this.#groupOfKey.delete(key);
    }
    if (group === undefined) return;
    this.#groups.set(group, (this.#groups.get(group) ?? new Map<string, T>()).set(key, object));
    this.#groupOfKey.set(key, group);
  }
}
