import { execa, type Options } from 'execa';
import { namespaceOfLane } from '../../hack/lib/lanes.ts';
import { ENVIRONMENTS } from '../../operator/api/environment.ts';
import { EVAL_LABEL, EVALS, type Eval } from '../../operator/api/eval.ts';
import { API_VERSION, type Resource } from '../../operator/api/meta.ts';
import { ROLLOUTS, type Rollout, type RolloutRequest } from '../../operator/api/rollout.ts';
import { TASKS } from '../../operator/api/task.ts';
import { Evals } from '../../operator/client/evals.ts';
import { Gateway } from '../../operator/client/gateway.ts';
import { Rollouts } from '../../operator/client/rollouts.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { collectionPath, Kube } from '../../operator/kube/client.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { logIn } from '../../operator/tools/ssh/connection.ts';
import { runOver } from './remote.ts';

// Tests kill pods and install charts, which must never happen to somebody's real cluster.
if (process.env.KUBECONFIG !== `${process.cwd()}/.local/cluster/kubeconfig`) {
  throw new Error('These tests run only on the local cluster. Use `make test`, or `. .local/env` first.');
}

const QUOTAS = { apiVersion: 'v1', plural: 'resourcequotas' };

export const kube = Kube.load();

/** Runs a program to its end, and leaves judging its exit code to the test. */
export function attempt(program: string, args: string[], options: Options = {}) {
  const stdin = options.input === undefined ? 'ignore' : 'pipe';
  return execa(program, args, { stdin, ...options, encoding: 'utf8', reject: false, lines: false } as {
    reject: false;
  });
}

/** A namespace that a release serves, and the ways in which a user reaches it. */
export class Site {
  readonly namespace: string;
  readonly system: string;
  readonly release: string;
  readonly rollouts: Rollouts;
  readonly evals: Evals;
  readonly route: ReturnType<typeof throughApiServer>;
  readonly gateway: Gateway;

  constructor(namespace: string, system: string, release: string) {
    this.namespace = namespace;
    this.system = system;
    this.release = release;
    this.rollouts = new Rollouts(kube, namespace);
    this.evals = new Evals(kube, namespace);
    this.route = throughApiServer(kube, namespace);
    this.gateway = new Gateway(this.route);
  }

  cli(args: string[], options?: Options) {
    return attempt('rollyard', ['-n', this.namespace, ...args], options);
  }

  async kubectl(args: string[], input?: string) {
    return (await execa('kubectl', ['-n', this.namespace, ...args], { input: input ?? '' })).stdout;
  }

  async start(spec: Partial<RolloutRequest> = {}) {
    const rollout = await this.rollouts.started(await this.rollouts.create({ task: 'simple-dff', ...spec }));
    if (rollout.status.phase !== 'Ready') throw new Error(`Not Ready: ${JSON.stringify(rollout.status)}`);
    return rollout;
  }

  async run(spec: Partial<RolloutRequest> = {}) {
    return this.finished(
      await this.rollouts.create({ task: 'simple-dff', agent: { reference: {} }, ...spec }),
    );
  }

  async finished(rollout: Rollout) {
    return this.rollouts.finished(rollout);
  }

  async submit(rollout: Rollout) {
    return (await this.finished(await this.rollouts.end(rollout, 'submit'))).status;
  }

  /** Runs a script as the agent. As with `attempt`, its output loses the last newline. */
  async sh({ metadata }: Rollout, script: string, input?: string) {
    const client = await logIn(await this.gateway.tunnel(metadata, 'ssh'));
    const result = await runOver(client, script, input).finally(() => client.end());
    return { ...result, stdout: result.stdout.replace(/\n$/, '') };
  }

  /** Those that an Eval has made, and that still exist. */
  async rolloutsOf({ metadata }: Eval) {
    const labelSelector = `${EVAL_LABEL}=${metadata.name}`;
    return (await kube.list(ROLLOUTS, { namespace: this.namespace, labelSelector })).items;
  }

  pod({ status }: Rollout) {
    return kube.get(PODS, { namespace: this.namespace, name: status.podName! });
  }

  async podsOf(environment: string) {
    const labelSelector = `rollyard.dev/environment=${environment}`;
    const { items } = await kube.list(PODS, { namespace: this.namespace, labelSelector });
    return items.filter(({ metadata }) => !metadata.deletionTimestamp);
  }

  /** Applies a copy of a built-in Task with some fields replaced. */
  async task(name: string, changes: object = {}, original = 'simple-dff') {
    const { spec } = (await kube.get(TASKS, { namespace: this.namespace, name: original }))!;
    return kube.apply(TASKS, this.#manifest('Task', name, { ...spec, ...changes }));
  }

  /** Applies a copy of a built-in Task, and one of its Environment that keeps no pod warm, both under this name. */
  async environment(name: string, changes: object = {}, task = 'simple-dff') {
    const { namespace } = this;
    const { environment } = (await kube.get(TASKS, { namespace, name: task }))!.spec;
    const { spec } = (await kube.get(ENVIRONMENTS, { namespace, name: environment }))!;
    const copy = { ...spec, warmPool: { min: 0, max: 0 }, ...changes };
    await kube.apply(ENVIRONMENTS, this.#manifest('Environment', name, copy));
    await this.task(name, { environment: name }, task);
  }

  /** Limits the namespace until it is tidied. */
  async quota(hard: Record<string, number>) {
    await this.kubectl(
      ['apply', '-f', '-'],
      JSON.stringify({ ...this.#manifest('ResourceQuota', 'test', { hard }), apiVersion: 'v1' }),
    );
    for (const name of Object.keys(hard))
      await this.kubectl([
        'wait',
        'quota/test',
        `--for=jsonpath={.status.used.${name.replaceAll('.', '\\.')}}`,
        '--timeout=60s',
      ]);
  }

  /** Removes all that tests have added. Pods, and a last Rollout of an Eval, may take a while longer to go. */
  async tidy() {
    const { namespace } = this;
    const remove = (resource: Resource<unknown>, labelSelector = '') =>
      kube.request({ method: 'DELETE', path: collectionPath(resource, { namespace, labelSelector }, {}) });
    for (const resource of [EVALS, ROLLOUTS]) await remove(resource);
    for (const resource of [ENVIRONMENTS, TASKS, QUOTAS]) await remove(resource, 'made-by=test');
  }

  #manifest(kind: string, name: string, spec: object) {
    const metadata = { name, namespace: this.namespace, labels: { 'made-by': 'test' } };
    return { apiVersion: API_VERSION, kind, metadata, spec };
  }
}

/** The namespace that `make cluster` prepares for tests. */
export const site = new Site(
  namespaceOfLane(Number(process.env.JEST_WORKER_ID ?? 1)),
  'rollyard-system',
  'rollyard',
);
