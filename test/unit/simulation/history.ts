// One seeded history: the real controller, in virtual time, with slow and lossy requests, lagging watches and crashes.
import { EventEmitter, on } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { jest } from '@jest/globals';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';
import { isOver } from '../../../operator/api/eval.ts';
import { HttpError } from '../../../operator/api/http.ts';
import { isFinished } from '../../../operator/api/rollout.ts';
import { readLedger } from '../../../operator/results/ledger.ts';
import { environment, T0, task } from '../../support/objects.ts';
import { ApiServer } from './api-server.ts';
import { network } from './network.ts';
import { Node } from './node.ts';
import { Promises } from './promises.ts';

const { Controller } = await import('../../../operator/controllers/controller.ts');
const { Kube } = await import('../../../operator/kube/client.ts');

const SETTINGS = {
  namespace: 'lab',
  name: 'rollyard',
  labels: {},
  namespaces: ['lab'],
  graderImage: 'grader',
};
const QUIET_LOG: any = { info() {}, warn() {} };
const ENVIRONMENT = environment({ warmPool: { min: 1, max: 1 } }).spec;
const TASKS = { plain: task().spec, own: task({ image: 'own' }).spec };
const ATTEMPTS = 2;
/** Faults stop after the first, and all must be over by the second. */
const [TROUBLE_MS, LIMIT_MS] = [8_000, 400_000];

/** A controller dies at the history's request of this number, which is sent or not. */
export interface Crash {
  step: number;
  isSent: boolean;
}

export async function runHistory(seed: number, crash?: Crash) {
  jest.useFakeTimers({ now: T0, doNotFake: ['nextTick', 'queueMicrotask', 'setImmediate', 'performance'] });
  const history = new History(seed, crash);
  await history.run();
  jest.clearAllTimers();
  const { broken, reasons } = history.promises;
  return { broken, reasons, steps: history.steps };
}

class History {
  readonly api = new ApiServer();
  readonly node = new Node(this.api, (mostMs, action) => this.later(mostMs, action));
  readonly promises = new Promises(this.api, this.node);
  readonly blobs = new Map<string, string>();
  readonly alive = new Set<string>();
  readonly generator;
  readonly plannedCrash?: Crash;
  started = 0;
  steps = 0;

  constructor(seed: number, plannedCrash?: Crash) {
    this.plannedCrash = plannedCrash;
    this.generator = xoroshiro128plus(seed);
    // Neighbouring seeds start alike.
    this.generator.jump();
    network.request = this.request.bind(this);
    network.watch = this.watch.bind(this);
  }

  get isTroubled() {
    return Date.now() < T0 + TROUBLE_MS;
  }

  random = () => uniformFloat64(this.generator);
  chance = (probability: number) => this.random() < probability;
  later = (mostMs: number, action: () => void) => void setTimeout(action, Math.ceil(this.random() * mostMs));

  /** Mostly quick, and now and then slow enough to be overtaken. */
  delay() {
    return new Promise<void>((resolve) =>
      this.later(this.isTroubled && this.chance(0.1) ? 2_500 : 10, resolve),
    );
  }

  async run() {
    this.furnish();
    this.startController();
    if (this.chance(0.5)) this.startController();
    for (let quietSinceMs = Infinity; Date.now() < Math.min(quietSinceMs + 6_000, T0 + LIMIT_MS);) {
      await settle();
      jest.advanceTimersToNextTimer();
      const isDone =
        !this.isTroubled && this.api.all('evals').every(isOver) && this.api.all('rollouts').every(isFinished);
      quietSinceMs = isDone ? Math.min(quietSinceMs, Date.now()) : Infinity;
    }
    const { ledger } = this.api.get('evals', 'eval').status;
    const rows = ledger
      ? (await readLedger(ledger, async (digest) => JSON.parse(this.blobs.get(digest)!))).rows('Pending')
      : [];
    this.promises.checkEnd(rows, ATTEMPTS, ENVIRONMENT.warmPool.max);
  }

  furnish() {
    const { api } = this;
    api.create('services', { metadata: { name: 'rollyard-gateway' }, spec: { clusterIP: 'store' } });
    api.create('endpointslices', {
      metadata: { name: 'gateway' },
      endpoints: [{ addresses: [], conditions: { ready: true } }],
    });
    api.create('environments', { metadata: { name: 'verilog' }, spec: ENVIRONMENT });
    for (const [name, spec] of Object.entries(TASKS)) api.create('tasks', { metadata: { name }, spec });

    const seed = () => Math.floor(this.random() * 1000);
    const spec = {
      tasks: ['plain'],
      attempts: ATTEMPTS,
      agent: { reference: {} },
      seed: seed(),
      rolloutTtlSeconds: this.chance(0.5) ? 0 : 3600,
    };
    this.later(3_000, () => api.create('evals', { metadata: { name: 'eval' }, spec }));
    for (const name of ['plain', 'own'])
      this.later(4_000, () =>
        api.create('rollouts', { metadata: { name }, spec: { task: name, seed: seed() } }),
      );

    api.listeners.add(({ plural, object, former }) => {
      if (plural === 'rollouts' && object.status.phase === 'Ready' && former.status.phase === 'Pending')
        this.later(1_000, () => this.actAsAgent(object));
    });
    for (let faults = 0; faults < 2; faults++) this.later(TROUBLE_MS, () => this.disturb());
  }

  actAsAgent({ metadata: { name, ownerReferences }, spec, status: { podName, podUID } }) {
    if (!this.api.get('rollouts', name)) return;
    if (!spec.agent?.none && this.chance(0.1)) {
      this.promises.wrecked.add(podUID);
      return this.node.kill(podName, 'env');
    }
    const how = !ownerReferences && !spec.agent && this.chance(0.1) ? 'cancel' : 'submit';
    this.api.patch('rollouts', name, { spec: { [how]: true } });
  }

  disturb() {
    const pods = this.api.all('pods');
    const { name, uid } = pods[Math.floor(this.random() * pods.length)]?.metadata ?? {};
    if (this.chance(0.3))
      this.api.patch('environments', 'verilog', { spec: { workspaceSize: `${this.api.version}Mi` } });
    else if (name) {
      this.promises.lost.add(uid);
      if (this.chance(0.5)) this.api.delete('pods', name);
      else this.node.kill(name, 'grader');
    }
  }

  startController() {
    const id = `controller-${++this.started}`;
    this.alive.add(id);
    const kube = Object.assign(new Kube(undefined as any), {
      id,
      destination: async () => ({ url: 'api', id }),
    });
    const keys = {
      sign: (_audience, claims) => JSON.stringify({ id, claims }),
      tokenFor: () => '',
      publicPem: '',
    };
    void new Controller(kube, SETTINGS, keys, QUIET_LOG).start();
  }

  /** Any request may be the last of its controller's, and may still take effect. */
  async request(destination, call, body) {
    const signed = destination.id
      ? undefined
      : JSON.parse(destination.options.headers?.['rollyard-token'] ?? call.body);
    const { id } = signed ?? destination;
    if (!this.alive.has(id)) return new Promise(() => {});
    const crash = ++this.steps === this.plannedCrash?.step ? this.plannedCrash : undefined;
    if (crash || (this.isTroubled && this.chance(0.015))) {
      this.alive.delete(id);
      this.later(1_000, () => this.startController());
    }
    if (crash && !crash.isSent) return new Promise(() => {});
    const loss = this.isTroubled && this.chance(0.06) && (this.chance(0.5) ? 'request' : 'reply');
    await this.delay();
    try {
      if (loss === 'request') throw new Error('ECONNRESET');
      const reply = this.serve(destination.url, call, signed?.claims ?? body);
      if (loss === 'reply') throw new Error('ECONNRESET');
      return reply;
    } finally {
      await this.delay();
    }
  }

  serve(url: string, { method, path, body }, content) {
    if (url === 'api') return this.api.serve(method, path, content);
    const host = /\/\/(.*):/.exec(url)![1]!;
    if (host !== 'store') return this.node.obey(host, content);
    const digest = path.split('/').at(-1);
    if (method === 'PUT') return void this.blobs.set(digest, String(body));
    if (!this.blobs.has(digest)) throw new HttpError(404, 'No such blob.');
    return this.blobs.get(digest);
  }

  async *watch({ id }, { plural }, { labelSelector = '' }) {
    if (labelSelector.includes('agent-of'))
      return yield { type: 'LISTED', objects: [], resourceVersion: '0' };
    const feed = new EventEmitter();
    const changes = on(feed, 'change');
    const listed = {
      type: 'LISTED',
      objects: this.api.all(plural),
      resourceVersion: String(this.api.version),
    };
    this.api.listeners.add(
      (change) => change.plural === plural && this.alive.has(id) && feed.emit('change', change),
    );
    yield listed;
    for await (const [change] of changes) {
      await this.delay();
      yield change;
    }
  }
}
