import type { Environment } from '../api/environment.ts';
import type { Eval } from '../api/eval.ts';
import type { Rollout } from '../api/rollout.ts';
import type { Cache } from '../kube/cache.ts';
import type { Kube } from '../kube/client.ts';
import type { EndpointSlice } from '../kube/resources.ts';
import type { Access } from './access.ts';
import type { Judge } from './judge/judge.ts';
import type { Pods } from './pods.ts';
import type { Store } from './store/store.ts';

/** All that the gateway's routes work with. */
export interface Cluster {
  kube: Kube;
  namespaces: readonly string[];
  access: Access;
  store: Store;
  pods: Pods;
  rollouts: Cache<Rollout>;
  evals: Cache<Eval>;
  environments: Cache<Environment>;
  gateways: Cache<EndpointSlice>;
  judge: Judge;
  stopping: AbortSignal;
}
