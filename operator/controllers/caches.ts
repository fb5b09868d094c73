import { ENVIRONMENTS, type Environment } from '../api/environment.ts';
import { EVALS, type Eval } from '../api/eval.ts';
import type { KubeObject } from '../api/meta.ts';
import { ROLLOUTS, type Rollout } from '../api/rollout.ts';
import { gatewayService, gatewaySlices, inEachNamespace, type Settings } from '../api/settings.ts';
import { TASKS, type Task } from '../api/task.ts';
import { Cache } from '../kube/cache.ts';
import type { Kube, Selection } from '../kube/client.ts';
import {
  ENDPOINT_SLICES,
  NETWORK_POLICIES,
  PODS,
  SERVICES,
  type EndpointSlice,
  type Pod,
  type Service,
} from '../kube/resources.ts';
import { LABELS, POOL_PODS } from './pod/facts.ts';
import { trimPod, trimRollout } from './trim.ts';

/** All that the controller watches. */
export type Caches = {
  rollouts: Cache<Rollout>;
  evals: Cache<Eval>;
  agentPods: Cache<Pod>;
  tasks: Cache<Task>;
  environments: Cache<Environment>;
  pods: Cache<Pod>;
  policies: Cache<KubeObject>;
  gatewayService: Cache<Service>;
  gatewaySlices: Cache<EndpointSlice>;
  apiServers: Cache<EndpointSlice>;
};

function named(namespace: string, name: string): Selection[] {
  return [{ namespace, fieldSelector: `metadata.name=${name}` }];
}

export function cachesFor(kube: Kube, settings: Settings): Caches {
  return {
    rollouts: new Cache(kube, ROLLOUTS, inEachNamespace(settings), trimRollout),
    evals: new Cache(kube, EVALS, inEachNamespace(settings)),
    agentPods: new Cache(kube, PODS, inEachNamespace(settings, LABELS.agentOf), trimPod),
    tasks: new Cache(kube, TASKS, inEachNamespace(settings)),
    environments: new Cache(kube, ENVIRONMENTS, inEachNamespace(settings)),
    pods: new Cache(kube, PODS, inEachNamespace(settings, POOL_PODS), trimPod),
    policies: new Cache(kube, NETWORK_POLICIES, inEachNamespace(settings, LABELS.environment)),
    gatewayService: new Cache(kube, SERVICES, named(settings.namespace, gatewayService(settings).name)),
    gatewaySlices: new Cache(kube, ENDPOINT_SLICES, gatewaySlices(settings)),
    apiServers: new Cache(kube, ENDPOINT_SLICES, named('default', 'kubernetes')),
  };
}
