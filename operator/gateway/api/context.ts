// What the HTTP API's routes share.
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import * as z from 'zod';
import type { Caller, Need } from '../requests.ts';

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

export const NAMESPACE = '/v1/namespaces/:namespace';
export const ROLLOUT = `${NAMESPACE}/rollouts/:name`;

export const bytes = z.string().meta({ format: 'binary' });

/** Describes an answer that is not JSON. */
export function streamed(type: string): object {
  return { 200: { content: { [type]: { schema: bytes } } } };
}
