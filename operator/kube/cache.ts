import { messageOf } from '../api/errors.ts';
import { hasStatus } from '../api/http.ts';
import { keyOf, type KubeObject, type Metadata, type Resource } from '../api/meta.ts';
import type { Kube, Selection } from './client.ts';
import { NAMESPACES } from './resources.ts';
import { watch, type WatchOptions } from './watch.ts';

/** Hears of each change, with the object's last state if it is gone. */
type Listener<T> = (object: T, change: 'present' | 'gone', former?: T) => void;

/** The objects of one kind, kept current by watches. It lags, so absence here proves nothing. */
export class Cache<T extends KubeObject> {
  readonly #objects = new Map<string, T>();
  readonly #listeners = new Set<Listener<T>>();
  /** How far each namespace's watch has come. */
  readonly #seen = new Map<string | undefined, bigint>();
  readonly #kube: Kube;
  readonly #resource: Resource<T>;
  readonly #selections: readonly Selection[];
  readonly #trim: (object: T) => T;

  /** Give one selection per namespace, or a single one without a namespace. `trim` gives what to keep of an object. */
  constructor(
    kube: Kube,
    resource: Resource<T>,
    selections: readonly Selection[],
    trim = (object: T): T => object,
  ) {
    this.#kube = kube;
    this.#resource = resource;
    this.#selections = selections;
    this.#trim = (object) => trim(withoutManagedFields(object));
  }

  /** Resolves once the cache is full, and rejects if it may not be filled. A deleted namespace counts as empty. */
  async start(options: WatchOptions): Promise<void> {
    await Promise.all(this.#selections.map((selection) => this.#fill(selection, options)));
  }

  get size(): number {
    return this.#objects.size;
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
    if (versionOf(object) > seen) this.#store(this.#trim(object));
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
    // The reply to a creation can come before the watch has told of its namesake's deletion.
    if (known && known.metadata.uid !== object.metadata.uid) this.#remove(known);
    const former = this.#objects.get(key);
    this.#objects.set(key, object);
    for (const listener of this.#listeners) listener(object, 'present', former);
  }

  #remove(object: T): void {
    const key = keyOf(object.metadata);
    if (this.#objects.get(key)?.metadata.uid !== object.metadata.uid) return;
    this.#objects.delete(key);
    for (const listener of this.#listeners) listener(object, 'gone');
  }

  #fill(selection: Selection, options: WatchOptions): Promise<void> {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    let hasStarted = false;
    const onStarted = (): void => {
      hasStarted = true;
      resolve();
    };
    const onError = async (error: unknown): Promise<void> => {
      await options.onError(error);
      if (hasStarted || !hasStatus(error, 403)) return;
      if (await isDeleted(this.#kube, selection)) return onStarted();
      throw new Error(`A right is missing. "helm upgrade" restores the chart's Roles. ${messageOf(error)}`);
    };
    this.#follow(selection, { ...options, onError }, onStarted).catch(reject);
    return promise;
  }

  async #follow(selection: Selection, options: WatchOptions, onListed: () => void): Promise<void> {
    for await (const change of watch(this.#kube, this.#resource, selection, options, this.#trim)) {
      if (change.type === 'LISTED') {
        this.#replace(selection, change.objects);
        this.#seen.set(selection.namespace, BigInt(change.resourceVersion));
        onListed();
        continue;
      }
      this.#seen.set(selection.namespace, versionOf(change.object));
      if (change.type === 'DELETED') this.#remove(change.object);
      else this.#store(this.#trim(change.object));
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

/** A namespace takes its Roles with it, so a 403 alone does not tell its deletion from a right that is missing. */
async function isDeleted(kube: Kube, { namespace: name }: Selection): Promise<boolean> {
  if (name === undefined) return false;
  try {
    const namespace = await kube.get(NAMESPACES, { name });
    return !namespace || namespace.metadata.deletionTimestamp !== undefined;
  } catch (error) {
    if (hasStatus(error, 403)) return false;
    throw error;
  }
}

function withoutManagedFields<T extends KubeObject>(object: T): T {
  const { managedFields: _, ...metadata }: Metadata & { managedFields?: unknown } = object.metadata;
  return { ...object, metadata };
}

/** Versions of one resource are increasing integers on every conformant API server. */
function versionOf({ metadata }: KubeObject): bigint {
  return BigInt(metadata.resourceVersion);
}
