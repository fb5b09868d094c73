// What the HTTP API's routes share.
import type {
  FastifyBaseLogger,
  FastifyInstance,
  FastifyReply,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import * as z from 'zod';
import type { Environment } from '../../api/environment.ts';
import type { Eval } from '../../api/eval.ts';
import { HttpError } from '../../api/http.ts';
import type { Rollout } from '../../api/rollout.ts';
import type { Cache } from '../../kube/cache.ts';
import type { Kube } from '../../kube/client.ts';
import type { EndpointSlice } from '../../kube/resources.ts';
import type { Access } from '../access.ts';
import type { Judge } from '../judge/judge.ts';
import type { Pods } from '../pods.ts';
import type { Caller, Need } from '../requests.ts';
import type { Store } from '../store/store.ts';

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Checked before any of the body is read. A route below a namespace cannot do without. */
    needs?: Need;
  }
  interface FastifyRequest {
    caller: Caller;
  }
}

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

export const NAMESPACE = '/v1/namespaces/:namespace';
export const ROLLOUT = `${NAMESPACE}/rollouts/:name`;

export const bytes = z.string().meta({ format: 'binary' });

/** Describes an answer that is not JSON. */
export function streamed(type: string): object {
  return { 200: { content: { [type]: { schema: bytes } } } };
}

/** Aborts if the caller leaves before it has its answer. */
export function hangUpOf({ raw }: FastifyReply): AbortSignal {
  const hangUp = new AbortController();
  const abort = (): void => {
    if (!raw.writableEnded) hangUp.abort(new HttpError(400, 'The caller hung up.'));
  };
  if (raw.destroyed) abort();
  raw.once('close', abort);
  return hangUp.signal;
}
