import { ENVIRONMENTS, type Environment } from '../api/environment.ts';
import { evalKeyOf, evalOf, EVALS, type Eval } from '../api/eval.ts';
import { GATEWAY_PORTS, GRANT_AUDIENCE, type BlobOwner, type Grant } from '../api/gateway.ts';
import { httpUrl } from '../api/http.ts';
import { keyOf, nameOf, type KubeObject } from '../api/meta.ts';
import { isFinished, ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { gatewayService, gatewaySlices, inEachNamespace, type Settings } from '../api/settings.ts';
import { claimantIn, type Claimant } from '../api/sidecar.ts';
import type { Sign } from '../api/signing.ts';
import { TASKS, type Task } from '../api/task.ts';
import { Gateway } from '../client/gateway.ts';
import { Index } from '../kube/cache-index.ts';
import { Cache } from '../kube/cache.ts';
import type { Kube } from '../kube/client.ts';
import { hasLostAPod, readyPodsIn } from '../kube/endpoints.ts';
import {
  ENDPOINT_SLICES,
  NETWORK_POLICIES,
  PODS,
  SERVICES,
  type EndpointSlice,
  type Pod,
  type Service,
} from '../kube/resources.ts';
import type { WatchOptions } from '../kube/watch.ts';
import { agentPodName, isHeldBack } from './agent/template.ts';
import { Book } from './eval/book.ts';
import { defectOf, LABELS, owningRollout, poolOf } from './pod/facts.ts';
import { podTemplate, type PodTemplate } from './pod/template.ts';
import { poolKey, variantOf, type Variant } from './pod/variant.ts';
import { inFairOrder, type Waiter } from './pool/fairness.ts';
import { PoolHistory } from './pool/history.ts';
import { isWarm, type Spare } from './pool/decide.ts';
import type { Neediest } from './pool/rivals.ts';
import { Rush } from './rush.ts';
import type { Heard, Sidecars } from './sidecars.ts';
import { trimPod, trimRollout } from './trim.ts';

export interface Keys {
  sign: Sign;
  /** A container agent's token, the same whichever controller asks. */
  tokenFor(rolloutUID: string): string;
  publicPem: string;
}

/** Everything that the reconcilers observe. All of it can be rebuilt, so a restart loses nothing. */
export class World {
  readonly kube: Kube;
  readonly settings: Settings;
  readonly keys: Keys;
  readonly sidecars: Sidecars;
  readonly rush = new Rush();

  readonly rollouts: Cache<Rollout>;
  readonly evals: Cache<Eval>;
  readonly tasks: Cache<Task>;
  readonly environments: Cache<Environment>;
  readonly pods: Cache<Pod>;
  readonly agentPods: Cache<Pod>;
  readonly policies: Cache<KubeObject>;
  readonly gateway: Cache<Service>;
  readonly gatewayPods: Cache<EndpointSlice>;
  readonly apiServers: Cache<EndpointSlice>;

  readonly podsByEnvironment: Index<Pod>;
  readonly pendingByNamespace: Index<Rollout>;
  readonly pendingByTask: Index<Rollout>;
  readonly rolloutsByEval: Index<Rollout>;
  /** By namespace. */
  readonly neediest = new Map<string, Neediest>();
  readonly #claimedByEval: Index<Rollout>;
  readonly #books = new Map<string, Book>();
  /** Nothing is known of the time before this controller. */
  #gatewayDownAtMs = Date.now();
  readonly #rolloutsByPodUID: Index<Rollout>;
  readonly #unownedByPool: Index<Pod>;
  readonly #pendingByPool: Index<Rollout>;
  readonly #heldAgentsByNamespace: Index<Pod>;
  readonly #histories = new Map<string, PoolHistory>();

  constructor(kube: Kube, settings: Settings, keys: Keys, sidecars: Sidecars) {
    this.kube = kube;
    this.settings = settings;
    this.keys = keys;
    this.sidecars = sidecars;

    const named = (namespace: string, name: string): [{ namespace: string; fieldSelector: string }] => [
      { namespace, fieldSelector: `metadata.name=${name}` },
    ];
    this.rollouts = new Cache(kube, ROLLOUTS, inEachNamespace(settings), trimRollout);
    this.evals = new Cache(kube, EVALS, inEachNamespace(settings));
    this.agentPods = new Cache(kube, PODS, inEachNamespace(settings, LABELS.agentOf), trimPod);
    this.tasks = new Cache(kube, TASKS, inEachNamespace(settings));
    this.environments = new Cache(kube, ENVIRONMENTS, inEachNamespace(settings));
    this.pods = new Cache(
      kube,
      PODS,
      inEachNamespace(settings, `${LABELS.environment},${LABELS.template}`),
      trimPod,
    );
    this.policies = new Cache(kube, NETWORK_POLICIES, inEachNamespace(settings, LABELS.environment));
    this.gateway = new Cache(kube, SERVICES, named(settings.namespace, gatewayService(settings).name));
    this.gatewayPods = new Cache(kube, ENDPOINT_SLICES, gatewaySlices(settings));
    this.apiServers = new Cache(kube, ENDPOINT_SLICES, named('default', 'kubernetes'));

    this.podsByEnvironment = new Index(this.pods, (pod) => keyOf(nameOf(poolOf(pod))));
    this.#unownedByPool = new Index(this.pods, (pod) => (owningRollout(pod) ? undefined : poolOf(pod)));
    this.#rolloutsByPodUID = new Index(this.rollouts, ({ status }) => status.podUID);
    this.#heldAgentsByNamespace = new Index(this.agentPods, (pod) =>
      isHeldBack(pod) ? pod.metadata.namespace : undefined,
    );
    const pendingBy = (groupOf: (rollout: Rollout) => string | undefined): Index<Rollout> =>
      new Index(this.rollouts, (rollout) =>
        rollout.status.phase === 'Pending' ? groupOf(rollout) : undefined,
      );
    this.pendingByNamespace = pendingBy(({ metadata }) => metadata.namespace);
    this.pendingByTask = pendingBy(({ metadata: { namespace }, spec }) =>
      keyOf({ namespace, name: spec.task }),
    );
    this.#pendingByPool = pendingBy((rollout) => this.poolFor(rollout));
    this.rolloutsByEval = new Index(this.rollouts, (rollout) => evalOf(rollout)?.uid);
    this.#claimedByEval = new Index(this.rollouts, (rollout) =>
      rollout.status.podUID && !isFinished(rollout) ? evalOf(rollout)?.uid : undefined,
    );
    this.tasks.onChange(({ metadata }) =>
      this.#pendingByPool.refile(this.pendingByTask.get(keyOf(metadata))),
    );
    this.environments.onChange(({ metadata }, _change, former) => {
      if (metadata.generation !== former?.metadata.generation)
        this.#pendingByPool.refile(this.pendingByNamespace.get(metadata.namespace));
    });
    this.gatewayPods.onChange((slice, _change, former) => {
      if (hasLostAPod(slice, former)) this.#gatewayDownAtMs = Date.now();
    });
  }

  async start(options: WatchOptions): Promise<void> {
    const caches = [
      this.rollouts,
      this.evals,
      this.agentPods,
      this.tasks,
      this.environments,
      this.pods,
      this.policies,
      this.gateway,
      this.gatewayPods,
      this.apiServers,
    ];
    await Promise.all(caches.map((cache) => cache.start(options)));
  }

  get isGatewayUp(): boolean {
    return this.gatewayPods.values().some((slice) => readyPodsIn(slice).length > 0);
  }

  /** The last time at which a gateway may have been lost. */
  get gatewayDownAtMs(): number {
    return this.isGatewayUp ? this.#gatewayDownAtMs : Date.now();
  }

  get gatewayAddress(): string | undefined {
    return this.gateway.get(keyOf(gatewayService(this.settings)))?.spec?.clusterIP;
  }

  /** The store, with a grant for one owner's blobs. */
  gatewayFor(owner: BlobOwner): Gateway {
    return new Gateway(async () => ({
      url: httpUrl(this.gatewayAddress ?? '', GATEWAY_PORTS.http),
      token: this.keys.sign(GRANT_AUDIENCE, { writes: owner, reads: [owner] } satisfies Grant),
    }));
  }

  /** By the Eval's key. */
  bookOf(key: string): Book {
    const book = this.#books.get(key) ?? new Book((owner) => this.gatewayFor(owner));
    this.#books.set(key, book);
    return book;
  }

  closeBook(key: string): void {
    this.#books.delete(key);
  }

  isUnrecorded(rollout: Rollout): boolean {
    return this.#bookWith(rollout)?.unrecorded.has(rollout.metadata.name) ?? false;
  }

  #bookWith(rollout: Rollout): Book | undefined {
    return this.#books.get(evalKeyOf(rollout) ?? '');
  }

  /** A pod that some Rollout records is never a spare, whatever its label. */
  claimantOf(pod: Pod): Claimant | undefined {
    const [recorder] = this.#rolloutsByPodUID.get(pod.metadata.uid);
    return recorder?.metadata ?? owningRollout(pod) ?? claimantIn(this.sidecars.lastHeard(pod));
  }

  /** The pool that a Rollout needs, once its Task is known. A variant's pool comes to be by this. */
  poolFor({ metadata: { namespace }, spec }: Rollout): string | undefined {
    const task = this.tasks.get(keyOf({ namespace, name: spec.task }));
    if (!task) return undefined;
    const name = { namespace, name: task.spec.environment };
    const environment = this.environments.get(keyOf(name));
    const variant = environment && variantOf(task, environment);
    const pool = poolKey(name, variant?.id);
    if (variant) this.historyOf(pool).variant = variant;
    return pool;
  }

  environmentOf(pool: string): Environment | undefined {
    return this.environments.get(keyOf(nameOf(pool)));
  }

  variantOf(pool: string): Variant | undefined {
    return this.#histories.get(pool)?.variant;
  }

  /** After a restart, a variant's pods are of no known kind until a Rollout asks for it. */
  knows(pool: string): boolean {
    return pool === poolKey(nameOf(pool), this.variantOf(pool)?.id);
  }

  /** Those that have been looked at. */
  poolsIn(namespace: string): string[] {
    return [...this.#histories.keys()].filter((pool) => pool.startsWith(`${namespace}/`));
  }

  /** How many objects a look at the pool goes through. */
  sizeOf(pool: string): number {
    return this.#pendingByPool.count(pool) + this.#unownedByPool.count(pool);
  }

  waitingIn(pool: string): Waiter[] {
    const waiting = this.#pendingByPool.get(pool).filter((rollout) => !this.podGivenTo(rollout));
    const waiters = inFairOrder(waiting, (attempt) => ({
      pods: this.#claimedByEval.count(evalOf(attempt)?.uid ?? ''),
      servedAtMs: this.#bookWith(attempt)?.servedAtMs ?? 0,
    }));
    // An agent's pod that is already there takes room until its Rollout has had its turn.
    const isHolding = ({ rollout }: Waiter): number => Number(this.agentPodOf(rollout) !== undefined);
    return waiters.sort((a, b) => isHolding(b) - isHolding(a));
  }

  /** How many of the pool's waiting Rollouts already have a pod for their agent. */
  agentsWaitingIn(pool: string): number {
    const { namespace } = nameOf(pool);
    return this.#heldAgentsByNamespace.get(namespace).filter(({ metadata: { labels } }) => {
      const rollout = this.rollouts.get(keyOf({ namespace, name: labels?.[LABELS.agentOf] ?? '' }));
      return (
        rollout?.status.phase === 'Pending' && this.poolFor(rollout) === pool && !this.podGivenTo(rollout)
      );
    }).length;
  }

  agentPodOf(rollout: Rollout): Pod | undefined {
    return rollout.spec.agent?.container && this.agentPods.get(keyOf(agentPodName(rollout)));
  }

  podGivenTo({ metadata }: Rollout): Pod | undefined {
    return this.sidecars
      .podsGivenTo(metadata.uid)
      .map((pod) => this.pods.get(keyOf(pod.metadata)))
      .find((pod) => pod && isUsable(pod));
  }

  /** Oldest first. */
  sparesIn(pool: string): Spare[] {
    return this.#spares(pool).toArray();
  }

  warmPodIn(pool: string): Pod | undefined {
    return this.#spares(pool).find(isWarm)?.pod;
  }

  #spares(pool: string): IteratorObject<Spare> {
    const current = this.templateOf(pool)?.metadata.labels[LABELS.template];
    return this.#unownedByPool
      .values(pool)
      .map((pod) => ({
        pod,
        sidecar: this.sidecars.lastHeard(pod),
        outdated: pod.metadata.labels?.[LABELS.template] !== current,
      }))
      .filter(({ pod, sidecar }) => !this.claimantOf(pod) && !isRetiring(sidecar) && isUsable(pod));
  }

  /** Undefined while the gateway has no address to give to pods, or nothing is known of the pool. */
  templateOf(pool: string): PodTemplate | undefined {
    const [gatewayHost, environment, variant] = [
      this.gatewayAddress,
      this.environmentOf(pool),
      this.variantOf(pool),
    ];
    if (!gatewayHost || !environment || !this.knows(pool)) return undefined;
    const history = this.historyOf(pool);
    if (history.made?.environment !== environment || history.made.gatewayHost !== gatewayHost) {
      const installation = {
        gatewayHost,
        graderImage: this.settings.graderImage,
        pullSecrets: this.settings.pullSecrets,
        publicKey: this.keys.publicPem,
      };
      history.made = { environment, gatewayHost, template: podTemplate(environment, installation, variant) };
    }
    return history.made.template;
  }

  historyOf(pool: string): PoolHistory {
    const history = this.#histories.get(pool) ?? new PoolHistory();
    this.#histories.set(pool, history);
    return history;
  }

  forgetPool(pool: string): void {
    this.#histories.delete(pool);
  }
}

function isUsable(pod: Pod): boolean {
  return !pod.metadata.deletionTimestamp && defectOf(pod) === undefined;
}

function isRetiring(sidecar: Heard | undefined): boolean {
  return sidecar?.phase === 'retiring' || sidecar?.phase === 'retired';
}
