// As much of a Kubernetes API server as the controller relies on: versions, merge patches, owners and watches.
import { evalSpecSchema } from '../../../operator/api/eval.ts';
import { HttpError } from '../../../operator/api/http.ts';
import { rolloutSpecSchema } from '../../../operator/api/rollout-spec.ts';
import { INITIAL_STATUS } from '../../../operator/api/rollout.ts';

const DEFAULTS = { rollouts: rolloutSpecSchema, evals: evalSpecSchema };

export interface Change {
  plural: string;
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  object: any;
  former?: any;
  /** Who asked for it. */
  by: string;
}

function merged(target: any, patch: any) {
  if (typeof patch !== 'object' || Array.isArray(patch)) return patch;
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (value !== undefined) result[key] = merged(result[key], value);
  }
  return result;
}

/** Objects are never changed in place. It enforces none of the CRDs' rules, so that they hide no mistake of the controller's. */
export class ApiServer {
  version = 0;
  readonly listeners = new Set<(change: Change) => void>();
  readonly #objects = new Map<string, Map<string, any>>();

  all(plural: string) {
    return [...this.#kind(plural).values()];
  }

  get(plural: string, name: string) {
    return this.#kind(plural).get(name);
  }

  create(plural: string, { metadata, spec, ...rest }: any, by = 'user') {
    const uid = (++this.version).toString(16).padStart(8, '0');
    const name = metadata.name ?? metadata.generateName + uid;
    if (this.get(plural, name)) throw new HttpError(409, 'It exists.');
    const own = DEFAULTS[plural] && { spec: DEFAULTS[plural].parse(spec), status: INITIAL_STATUS };
    const identity = {
      namespace: 'lab',
      name,
      uid,
      generation: 1,
      creationTimestamp: new Date().toISOString(),
    };
    return this.#put(plural, { ...rest, spec, ...own, metadata: { ...metadata, ...identity } }, by);
  }

  patch(plural: string, name: string, patch: any, by = 'user') {
    const former = this.#matching(plural, name, patch.metadata);
    const metadata = { generation: former.metadata.generation + (patch.spec ? 1 : 0) };
    return this.#put(plural, merged(merged(former, patch), { metadata }), by, former);
  }

  delete(plural: string, name: string, preconditions = {}, by = 'user') {
    const former = this.#matching(plural, name, preconditions);
    this.#kind(plural).delete(name);
    this.#tell({ plural, type: 'DELETED', object: this.#stamped(former), former, by });
    for (const { metadata } of this.all('pods'))
      if (metadata.ownerReferences?.[0].uid === former.metadata.uid)
        this.delete('pods', metadata.name, {}, 'collector');
  }

  /** Answers one of the controller's requests. */
  serve(method = 'GET', url: string, body: any) {
    const [plural = '', name] = url.split('?')[0]!.split('/namespaces/lab/')[1]!.split('/');
    if (plural === 'events' || plural === 'networkpolicies') return {};
    if (method === 'POST') return this.create(plural, body, 'controller');
    if (!name) return { items: this.all(plural), metadata: { resourceVersion: String(this.version) } };
    if (method === 'PATCH') return this.patch(plural, name, body, 'controller');
    if (method === 'DELETE') return this.delete(plural, name, body.preconditions, 'controller');
    return this.#matching(plural, name);
  }

  #matching(plural: string, name: string, { uid, resourceVersion }: any = {}) {
    const object = this.get(plural, name);
    if (!object) throw new HttpError(404, 'Not found.');
    if ((uid ?? object.metadata.uid) !== object.metadata.uid) throw new HttpError(409, 'Another UID.');
    if ((resourceVersion ?? object.metadata.resourceVersion) !== object.metadata.resourceVersion)
      throw new HttpError(409, 'Stale.');
    return object;
  }

  #put(plural: string, changed: any, by: string, former?: any) {
    const object = this.#stamped(changed);
    this.#kind(plural).set(object.metadata.name, object);
    this.#tell({ plural, type: former ? 'MODIFIED' : 'ADDED', object, former, by });
    return object;
  }

  #stamped(object: any) {
    return { ...object, metadata: { ...object.metadata, resourceVersion: String(++this.version) } };
  }

  #tell(change: Change) {
    for (const listener of this.listeners) listener(change);
  }

  #kind(plural: string) {
    if (!this.#objects.has(plural)) this.#objects.set(plural, new Map());
    return this.#objects.get(plural)!;
  }
}
