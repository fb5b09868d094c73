import { equal } from 'node:assert/strict';
import { execa } from 'execa';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually } from './eventually.ts';
import { kube, Site } from './site.ts';

/** A release of its own, in a namespace of its own, for tests that break things. */
export class Release extends Site {
  /** Helm's arguments for the chart and its images. */
  chart = ['charts/rollyard', '-f', '.local/images.yaml'];

  constructor(name: string) {
    const namespace = `${name}-${Date.now().toString(36)}`;
    super(namespace, namespace, `${name}-rollyard`);
  }

  helm(verb: string, args: string[] = [], input = '') {
    return execa('helm', [...verb.split(' '), this.release, ...args, '-n', this.system], { input });
  }

  /** No pod is admitted until the namespace has its service account. */
  async createNamespace() {
    await this.kubectl(['create', 'namespace', this.namespace]);
    await this.kubectl(['wait', 'serviceaccount/default', '--for=create', '--timeout=2m']);
  }

  async install(values: object = {}) {
    await this.helm(
      'upgrade',
      [...this.chart, '--install', '--create-namespace', '--wait', '-f', '-'],
      JSON.stringify(values),
    );
  }

  async remove() {
    await this.helm('uninstall', ['--ignore-not-found', '--no-hooks']);
    await this.kubectl(['delete', 'namespace', this.namespace, '--wait=false']);
  }

  async servicePods(component: string) {
    const labelSelector = `app.kubernetes.io/component=${component}`;
    return (await kube.list(PODS, { namespace: this.system, labelSelector })).items;
  }

  /** Gives a service no time to finish anything. */
  async kill(component: string) {
    await this.kubectl([
      'delete',
      'pod',
      '-l',
      `app.kubernetes.io/component=${component}`,
      '--grace-period=1',
    ]);
  }

  async scale(component: string, replicas: number) {
    const deployment = `deployment/${this.release}-${component}`;
    await this.kubectl(['scale', deployment, `--replicas=${replicas}`]);
    await eventually(async () => equal((await this.servicePods(component)).length, replicas));
    await this.kubectl(['rollout', 'status', deployment]);
  }

  /** Does something during an outage of one service. */
  async without<T>(component: string, during: () => Promise<T>) {
    await this.scale(component, 0);
    try {
      return await during();
    } finally {
      await this.scale(component, 1);
    }
  }
}
