import { keyOf, type KubeObject, type Resource } from '../api/meta.ts';
import type { Kube, Selection } from './client.ts';
import { watch, type WatchOptions } from './watch.ts';

/** Hears of each change, with the object's last state if it is gone. */
export type Listener<T> = (object: T, change: 'present' | 'gone') => void;

/** The objects of one kind, kept current by watches. It lags, so absence here proves nothing. */
export class Cache<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  readonly #listeners = new Set<Listener<T>>();
  readonly #kube: Kube;
  readonly #resource: Resource<T>;
  readonly #selections: readonly Selection[];

  /** Give one selection per namespace, or a single one without a namespace. */
  constructor(kube: Kube, resource: Resource<T>, selections: readonly Selection[]) {
    this.#kube = kube;
    this.#resource = resource;
    this.#selections = selections;
  }

  /** Resolves once the cache is full. */
  async start(options: WatchOptions): Promise<void> {
    await Promise.all(
      this.#selections.map(
        (selection) =>
          new Promise<void>((resolve, reject) => {
            this.#follow(selection, options, resolve).catch(reject);
          }),
      ),
    );
  }

  get(key: string): T | undefined {
    return this.#objects.get(key);
  }

  values(): MapIterator<T> {
    return this.#objects.values();
  }

  /** Returns a function that stops the listening. */
  onChange(listener: Listener<T>): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Takes in an object, from a watch or as the reply to a write, unless a newer one is here. */
  record(object: T): void {
    const key = keyOf(object.metadata);
    const known = this.#objects.get(key);
    if (known && versionOf(known) >= versionOf(object)) return;
    Reflect.deleteProperty(object.metadata, 'managedFields');
    this.#objects.set(key, object);
    for (const listener of this.#listeners) listener(object, 'present');
  }

  /** Takes in the reply to a patch, which must not bring back an object deleted in the meantime. */
  refresh(object: T): void {
    if (this.#objects.has(keyOf(object.metadata))) this.record(object);
  }

  #remove(object: T): void {
    const key = keyOf(object.metadata);
    if (this.#objects.get(key)?.metadata.uid !== object.metadata.uid) return;
    this.#objects.delete(key);
    for (const listener of this.#listeners) listener(object, 'gone');
  }

  async #follow(selection: Selection, options: WatchOptions, onListed: () => void): Promise<void> {
    for await (const change of watch(this.#kube, this.#resource, selection, options)) {
      if (change.type === 'LISTED') {
        this.#replace(selection, change.objects);
        onListed();
      } else if (change.type === 'DELETED') this.#remove(change.object);
      else this.record(change.object);
    }
  }

  #replace({ namespace }: Selection, objects: T[]): void {
    const listed = new Set(objects.map(({ metadata }) => metadata.uid));
    for (const known of this.#objects.values()) {
      const inScope = namespace === undefined || known.metadata.namespace === namespace;
      if (inScope && !listed.has(known.metadata.uid)) this.#remove(known);
    }
    for (const object of objects) this.record(object);
  }
}

/** Versions of one resource are increasing integers on every conformant API server. */
function versionOf({ metadata }: KubeObject): bigint {
  return BigInt(metadata.resourceVersion);
}
