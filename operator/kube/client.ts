import type { Agent, RequestOptions } from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { hasStatus, HttpError, sendJson, type Call, type Destination } from '../api/http.ts';
import { pathOf, type KubeObject, type ObjectName, type Resource } from '../api/meta.ts';
import { isOvertaken } from './errors.ts';

const CREDENTIALS_LIFETIME_MS = 30_000;
const MAX_THROTTLINGS = 5;
const PAGE_SIZE = '500';

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
}

export interface Manifest {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string; [field: string]: unknown };
  [field: string]: unknown;
}

interface Page<T> {
  items: T[];
  metadata: { resourceVersion: string; continue?: string };
}

export function collectionPath(
  resource: Resource<unknown>,
  { namespace, ...selectors }: Selection,
  query: Record<string, string>,
): string {
  return `${pathOf(resource, { namespace })}?${new URLSearchParams({ ...selectors, ...query }).toString()}`;
}

/**
 * The Kubernetes API as plain JSON over kept-alive connections. The official client supplies
 * kubeconfigs and credentials; its generated models would drop fields and reconnect for every call.
 */
export class Kube {
  readonly #config: KubeConfig;
  #destination: Promise<Destination> | undefined;
  #refreshAtMs = 0;
  /** How many credentials have been refused. */
  #generation = 0;

  /** @internal */
  constructor(config: KubeConfig) {
    this.#config = config;
  }

  /** From `KUBECONFIG`, the home folder or the pod's service account. */
  static load(context?: string): Kube {
    const config = new KubeConfig();
    config.loadFromDefault();
    // The library's last resort is whatever listens there.
    if (
      config.getCurrentContext() === 'loaded-context' &&
      config.getCurrentCluster()?.server === 'http://localhost:8080'
    )
      throw new Error('There is no kubeconfig. Set KUBECONFIG, or write one to ~/.kube/config.');
    if (context !== undefined) {
      if (!config.getContextObject(context)) throw new Error(`The kubeconfig has no context "${context}".`);
      config.setCurrentContext(context);
    }
    return new Kube(config);
  }

  get defaultNamespace(): string {
    return this.#config.getContextObject(this.#config.getCurrentContext())?.namespace ?? 'default';
  }

  destination(): Promise<Destination> {
    if (!this.#destination || Date.now() >= this.#refreshAtMs) {
      // The library keeps a plugin's answer exactly until it expires. Keeping it here too would use it for longer.
      const lifetimeMs = this.#config.getCurrentUser()?.exec ? 0 : CREDENTIALS_LIFETIME_MS;
      // Calls share an answer that is on its way, unless the plugin hangs.
      this.#refreshAtMs = Date.now() + CREDENTIALS_LIFETIME_MS;
      this.#destination = this.#authenticate();
      this.#destination.then(
        () => (this.#refreshAtMs = Date.now() + lifetimeMs),
        () => (this.#refreshAtMs = 0),
      );
    }
    return this.#destination;
  }

  async #authenticate(): Promise<Destination> {
    const cluster = this.#config.getCurrentCluster();
    if (!cluster) throw new Error('The kubeconfig has no current context. Set KUBECONFIG or pass --context.');
    const options: RequestOptions = {};
    await this.#config.applyToHTTPSOptions(options);
    // The library builds the agent, which knows about proxies, but leaves it closing every connection.
    const agent = Object.assign(options.agent as Agent, { keepAlive: true });
    // It also keeps that agent, with the first certificates that it saw.
    Object.assign(agent.options, { cert: options.cert, key: options.key, ca: options.ca });
    return { url: cluster.server.replace(/\/$/, ''), options };
  }

  /** @internal A credential that is refused may have expired on the way or been revoked, so a new one gets one try. */
  async authenticated<T>(work: (destination: Destination) => Promise<T>): Promise<T> {
    const generation = this.#generation;
    try {
      return await work(await this.destination());
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      // Of many calls that are refused together, only the first starts the plugin, which may be a login in a browser.
      if (generation === this.#generation) this.#forgetCredentials();
      return work(await this.destination());
    }
  }

  #forgetCredentials(): void {
    // Setting the policy, here to the default that it has, is the library's one way to drop a plugin's answer.
    this.#config.setExecCredentialPluginPolicy(undefined);
    this.#refreshAtMs = 0;
    this.#generation++;
  }

  async request<T>(call: Call, body?: unknown): Promise<T> {
    for (let refusals = 0; ; refusals++) {
      try {
        return await this.authenticated((destination) => sendJson<T>(destination, call, body));
      } catch (error) {
        // A busy API server has done nothing, and says when to come back.
        const seconds = error instanceof HttpError && error.status === 429 && error.retryAfterSeconds;
        if (!seconds || refusals >= MAX_THROTTLINGS) throw error;
        await sleep(seconds * 1000, undefined, { signal: call.signal });
      }
    }
  }

  /** Reads from the API server, never from a cache. */
  async get<T>(resource: Resource<T>, name: Partial<ObjectName>): Promise<T | undefined> {
    try {
      return await this.request<T>({ path: pathOf(resource, name) });
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      throw error;
    }
  }

  /** Each page is trimmed as it comes, so that a long list is never held whole. */
  async list<T>(
    resource: Resource<T>,
    selection: Selection,
    trim = (object: T): T => object,
  ): Promise<{ items: T[]; resourceVersion: string }> {
    const items: T[] = [];
    for (let cursor = ''; ;) {
      const path = collectionPath(resource, selection, { limit: PAGE_SIZE, continue: cursor });
      const page = await this.request<Page<T>>({ path });
      items.push(...page.items.map(trim));
      if (!page.metadata.continue) return { items, resourceVersion: page.metadata.resourceVersion };
      cursor = page.metadata.continue;
    }
  }

  create<T>(resource: Resource<T>, namespace: string | undefined, object: object): Promise<T> {
    const path = `${pathOf(resource, { namespace })}?fieldValidation=Strict`;
    return this.request({ method: 'POST', path }, object);
  }

  /** Rejects with a 409 unless `metadata.resourceVersion` is current. */
  replace<T>(resource: Resource<T>, object: { metadata: Partial<ObjectName>; spec?: unknown }): Promise<T> {
    return this.request(
      { method: 'PUT', path: `${pathOf(resource, object.metadata)}?fieldValidation=Strict` },
      object,
    );
  }

  /** A JSON merge patch. With `metadata.resourceVersion` in it, a stale writer gets a 409. */
  patch<T>(
    resource: Resource<T>,
    name: Partial<ObjectName>,
    patch: object,
    subresource?: 'status',
  ): Promise<T> {
    const path = pathOf(resource, name) + (subresource ? `/${subresource}` : '');
    const headers = { 'content-type': 'application/merge-patch+json' };
    return this.request({ method: 'PATCH', path, headers }, patch);
  }

  /** A server-side apply, which creates the object or takes over the fields it names. */
  apply<T>(resource: Resource<T>, manifest: Manifest): Promise<T> {
    const path = `${pathOf(resource, manifest.metadata)}?fieldManager=rollyard&force=true`;
    const headers = { 'content-type': 'application/apply-patch+yaml' };
    return this.request({ method: 'PATCH', path, headers }, manifest);
  }

  /** Deletes this very object, never a successor of the same name. If it is gone or differs, nothing happens. */
  async delete(resource: Resource<unknown>, { metadata }: KubeObject, only?: 'unchanged'): Promise<void> {
    const preconditions = { uid: metadata.uid, resourceVersion: only && metadata.resourceVersion };
    try {
      await this.request({ method: 'DELETE', path: pathOf(resource, metadata) }, { preconditions });
    } catch (error) {
      if (!isOvertaken(error)) throw error;
    }
  }
}
