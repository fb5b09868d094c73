import { hasStatus, notFound } from '../api/http.ts';
import { API_VERSION, nameStem, type KubeObject, type Metadata, type Resource } from '../api/meta.ts';
import type { Kube } from '../kube/client.ts';
import { watch } from '../kube/watch.ts';

/** The API server adds five characters to a generated name, and allows 63 in all. */
const MAX_PREFIX_LENGTH = 57;

export type Marks = Pick<Metadata, 'labels' | 'annotations'>;

/** One namespace's objects of one of Rollyard's kinds, through the Kubernetes API alone, as kubectl would reach them. */
export class Objects<T extends KubeObject & { spec: object }> {
  readonly #kube: Kube;
  readonly #namespace: string;
  readonly #kind: string;
  readonly #resource: Resource<T>;

  constructor(kube: Kube, namespace: string, kind: string, resource: Resource<T>) {
    this.#kube = kube;
    this.#namespace = namespace;
    this.#kind = kind;
    this.#resource = resource;
  }

  /** Without a name, it gets one that starts with the prefix. */
  protected add(spec: object, name: string | undefined, prefix: string, marks: Marks = {}): Promise<T> {
    const generateName = `${nameStem(prefix, MAX_PREFIX_LENGTH)}-`;
    const metadata = { ...marks, ...(name === undefined ? { generateName } : { name }) };
    return this.#kube.create(this.#resource, this.#namespace, {
      apiVersion: API_VERSION,
      kind: this.#kind,
      metadata,
      spec,
    });
  }

  find(name: string): Promise<T | undefined> {
    return this.#kube.get(this.#resource, { namespace: this.#namespace, name });
  }

  async get(name: string): Promise<T> {
    const object = await this.find(name);
    if (object) return object;
    throw notFound(this.#kind, { namespace: this.#namespace, name });
  }

  /** Changes this object, and no successor of the same name. */
  change({ metadata }: T, spec: Partial<T['spec']>, moreMetadata?: object): Promise<T> {
    return this.#kube.patch(this.#resource, metadata, {
      metadata: { ...moreMetadata, uid: metadata.uid },
      spec,
    });
  }

  delete(object: T): Promise<void> {
    return this.#kube.delete(this.#resource, object);
  }

  /** Waits through outages of the API server. */
  async until(object: T, test: (object: T) => boolean, onProgress?: (object: T) => void): Promise<T> {
    if (test(object)) return object;
    const { name, namespace, uid, resourceVersion } = object.metadata;
    const onError = (error: unknown): void => {
      if (hasStatus(error, 403, 404)) throw error;
    };
    const selection = { namespace, fieldSelector: `metadata.name=${name}` };
    for await (const change of watch(this.#kube, this.#resource, selection, { resourceVersion, onError })) {
      const latest = change.type === 'LISTED' ? change.objects[0] : change.object;
      if (latest?.metadata.uid !== uid) break;
      if (test(latest)) return latest;
      if (change.type === 'DELETED') break;
      onProgress?.(latest);
    }
    throw new Error(`${this.#kind} "${name}" was deleted.`);
  }
}
