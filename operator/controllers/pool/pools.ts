import type { Environment } from '../../api/environment.ts';
import { keyOf, nameOf, type ObjectName } from '../../api/meta.ts';
import type { Rollout } from '../../api/rollout.ts';
import { Index } from '../../kube/cache-index.ts';
import type { Pod } from '../../kube/resources.ts';
import type { Caches } from '../caches.ts';
import type { Claims } from '../claims.ts';
import type { GatewayView } from '../gateway.ts';
import type { Installation } from '../pod/containers.ts';
import { defectOf, isUsable, LABELS, owningRollout, poolOf } from '../pod/facts.ts';
import { podTemplate, type PodTemplate } from '../pod/template.ts';
import { poolKey, variantOf, type Variant } from '../pod/variant.ts';
import type { Heard, Sidecars } from '../sidecars.ts';
import { isWarm, type Spare } from './decide.ts';
import { PoolHistory } from './history.ts';

interface Sources {
  claims: Claims;
  sidecars: Sidecars;
  gateway: GatewayView;
  installation: Omit<Installation, 'gatewayHost'>;
}

/** The supply of pods: what kind each pool holds, and which of them are spare. A pool goes by its `poolKey`. */
export class Pools {
  readonly #caches: Caches;
  readonly #sources: Sources;
  readonly #podsByEnvironment: Index<Pod>;
  readonly #unownedByPool: Index<Pod>;
  readonly #histories = new Map<string, PoolHistory>();

  constructor(caches: Caches, sources: Sources) {
    this.#caches = caches;
    this.#sources = sources;
    this.#podsByEnvironment = new Index(caches.pods, (pod) => keyOf(nameOf(poolOf(pod))));
    this.#unownedByPool = new Index(caches.pods, (pod) => (owningRollout(pod) ? undefined : poolOf(pod)));
  }

  /** The pool that a Rollout needs, once its Task is known. A variant's pool comes to be by this. */
  keyFor({ metadata: { namespace }, spec }: Rollout): string | undefined {
    const task = this.#caches.tasks.get(keyOf({ namespace, name: spec.task }));
    if (!task) return undefined;
    const name = { namespace, name: task.spec.environment };
    const environment = this.#caches.environments.get(keyOf(name));
    const variant = environment && variantOf(task, environment);
    const pool = poolKey(name, variant?.id);
    if (variant) this.historyOf(pool).variant = variant;
    return pool;
  }

  /** Those that have been looked at. */
  keysIn(namespace: string): string[] {
    return [...this.#histories.keys()].filter((pool) => pool.startsWith(`${namespace}/`));
  }

  environmentOf(pool: string): Environment | undefined {
    return this.#caches.environments.get(keyOf(nameOf(pool)));
  }

  variantOf(pool: string): Variant | undefined {
    return this.#histories.get(pool)?.variant;
  }

  /** After a restart, a variant's pods are of no known kind until a Rollout asks for it. */
  knows(pool: string): boolean {
    return pool === poolKey(nameOf(pool), this.variantOf(pool)?.id);
  }

  /** Undefined while the gateway has no address to give to pods, or nothing is known of the pool. */
  templateOf(pool: string): PodTemplate | undefined {
    const gatewayHost = this.#sources.gateway.address;
    const environment = this.environmentOf(pool);
    if (!gatewayHost || !environment || !this.knows(pool)) return undefined;
    const history = this.historyOf(pool);
    if (history.made?.environment !== environment || history.made.gatewayHost !== gatewayHost) {
      const installation = { ...this.#sources.installation, gatewayHost };
      const template = podTemplate(environment, installation, history.variant);
      history.made = { environment, gatewayHost, template };
    }
    return history.made.template;
  }

  historyOf(pool: string): PoolHistory {
    const history = this.#histories.get(pool) ?? new PoolHistory();
    this.#histories.set(pool, history);
    return history;
  }

  forget(pool: string): void {
    this.#histories.delete(pool);
  }

  /** Claimed or not, and of any variant. */
  countPodsOf(environment: ObjectName): number {
    return this.#podsByEnvironment.count(keyOf(environment));
  }

  /** How many pods a search for spares goes through. */
  countUnownedIn(pool: string): number {
    return this.#unownedByPool.count(pool);
  }

  /** Oldest first. */
  sparesIn(pool: string): Spare[] {
    return this.#spares(pool).toArray();
  }

  warmPodIn(pool: string): Pod | undefined {
    return this.#spares(pool).find(isWarm)?.pod;
  }

  /** Spares of the present kind that broke. Each stays until its sidecar has confirmed that nobody has it. */
  brokenIn(pool: string): Spare[] {
    return this.#unclaimed(pool)
      .filter(({ pod, outdated }) => !outdated && !pod.metadata.deletionTimestamp && defectOf(pod))
      .toArray();
  }

  #spares(pool: string): IteratorObject<Spare> {
    return this.#unclaimed(pool).filter(({ pod, sidecar }) => !isRetiring(sidecar) && isUsable(pod));
  }

  #unclaimed(pool: string): IteratorObject<Spare> {
    const { claims, sidecars } = this.#sources;
    const current = this.templateOf(pool)?.metadata.labels[LABELS.template];
    return this.#unownedByPool
      .values(pool)
      .filter((pod) => !claims.claimantOf(pod))
      .map((pod) => ({
        pod,
        sidecar: sidecars.lastHeard(pod),
        outdated: pod.metadata.labels?.[LABELS.template] !== current,
      }));
  }
}

function isRetiring(sidecar: Heard | undefined): boolean {
  return sidecar?.phase === 'retiring' || sidecar?.phase === 'retired';
}
