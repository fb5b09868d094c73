import { hasStatus } from '../api/http.ts';
import { keyOf, type KubeObject, type Resource } from '../api/meta.ts';
import type { Kube, Selection } from './client.ts';
import { watch, type WatchOptions } from './watch.ts';

/** Hears of each change, with the object's last state if it is gone. */
export type Listener<T> = (object: T, change: 'present' | 'gone', former?: T) => void;

/** The objects of one kind, kept current by watches. It lags, so absence here proves nothing. */
export class Cache<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  readonly #listeners = new Set<Listener<T>>();
  /** How far each namespace's watch has come. */
  readonly #seen = new Map<string | undefined, bigint>();
  readonly #kube: Kube;
  readonly #resource: Resource<T>;
  readonly #selections: readonly Selection[];

  /** Give one selection per namespace, or a single one without a namespace. */
  constructor(kube: Kube, resource: Resource<T>, selections: readonly Selection[]) {
    this.#kube = kube;
    this.#resource = resource;
    this.#selections = selections;
  }

  /** Resolves once the cache is full. A namespace that has been deleted, and its Roles with it, counts as empty. */
  async start(options: WatchOptions): Promise<void> {
    await Promise.all(
      this.#selections.map(
        (selection) =>
          new Promise<void>((resolve, reject) => {
            const onError = (error: unknown): void => {
              options.onError(error);
              if (hasStatus(error, 403)) resolve();
            };
            this.#follow(selection, { ...options, onError }, resolve).catch(reject);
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

  /** Takes in the reply to a write, so that the next decision does not wait for the watch. */
  record(object: T): void {
    // A watch that is past this version has told all there is, perhaps of a deletion.
    const seen = this.#seen.get(object.metadata.namespace) ?? this.#seen.get(undefined) ?? 0n;
    if (versionOf(object) > seen) this.#store(object);
  }

  /** The object once it passes the test, or as it stands when the time is up. */
  async until(key: string, test: (object: T) => boolean, timeoutMs: number): Promise<T | undefined> {
    const known = this.get(key);
    if (known && test(known)) return known;
    const { promise, resolve } = Promise.withResolvers<void>();
    const timer = setTimeout(resolve, timeoutMs);
    const stop = this.onChange((object) => {
      if (keyOf(object.metadata) === key && test(object)) resolve();
    });
    await promise;
    clearTimeout(timer);
    stop();
    return this.get(key);
  }

  #store(object: T): void {
    const key = keyOf(object.metadata);
    const known = this.#objects.get(key);
    if (known && versionOf(known) >= versionOf(object)) return;
    Reflect.deleteProperty(object.metadata, 'managedFields');
    this.#objects.set(key, object);
    for (const listener of this.#listeners) listener(object, 'present', known);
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
        this.#seen.set(selection.namespace, BigInt(change.resourceVersion));
        onListed();
        continue;
      }
      this.#seen.set(selection.namespace, versionOf(change.object));
      if (change.type === 'DELETED') this.#remove(change.object);
      else this.#store(change.object);
    }
  }

  #replace({ namespace }: Selection, objects: T[]): void {
    const listed = new Set(objects.map(({ metadata }) => metadata.uid));
    for (const known of this.#objects.values()) {
      const inScope = namespace === undefined || known.metadata.namespace === namespace;
      if (inScope && !listed.has(known.metadata.uid)) this.#remove(known);
    }
    for (const object of objects) this.#store(object);
  }
}

/** Versions of one resource are increasing integers on every conformant API server. */
function versionOf({ metadata }: KubeObject): bigint {
  return BigInt(metadata.resourceVersion);
}
