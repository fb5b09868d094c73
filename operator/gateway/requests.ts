// What the gateway's HTTP routes read from a request, and who may make it.
import type { Socket } from 'node:net';
import type { FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import type { Capability } from '../api/environment.ts';
import { objectName } from '../api/fields.ts';
import { tokenIn } from '../api/gateway.ts';
import { HttpError, notFound } from '../api/http.ts';
import type { ObjectName } from '../api/meta.ts';
import { claimedIssuer } from '../api/signing.ts';
import { isTokenOf, type Access, type Permission } from './access.ts';
import type { Pods } from './pods.ts';

export const inNamespace = z.object({ namespace: objectName });
export const named = inNamespace.extend({ name: objectName });

export function parsed<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (!result.success) throw new HttpError(400, z.prettifyError(result.error));
  return result.data;
}

export function tokenInQuery(request: FastifyRequest): string | undefined {
  const { token } = request.query as Record<string, unknown>;
  return typeof token === 'string' ? token : undefined;
}

export function tokenOf(request: FastifyRequest): string {
  return tokenIn(request.raw);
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

/** A right in the namespace of a request's path. With `orAgent`, the token of the Rollout in that path will do too. */
export type Need = Omit<Permission, 'namespace'> & { orAgent?: boolean };
export type Caller = 'agent' | 'user';

export const TO_ACT: Need = { verb: 'create', resource: 'rollouts', subresource: 'tunnels', orAgent: true };
export const TO_START: Need = { verb: 'create', resource: 'rollouts' };
export const TO_END: Need = { verb: 'patch', resource: 'rollouts' };
/** An agent may submit. It may not cancel, or it could escape a bad score. */
export const TO_SUBMIT: Need = { ...TO_END, orAgent: true };
const TO_WATCH: Need = { ...TO_ACT, verb: 'get' };

export async function authorize(
  request: FastifyRequest,
  { orAgent, ...right }: Need,
  { access, pods }: { access: Access; pods: Pods },
): Promise<Caller> {
  const token = tokenOf(request);
  const rollout =
    orAgent && token !== ''
      ? await pods.find(parsed(named, request.params), claimedIssuer(token) === 'nobody')
      : undefined;
  if (rollout && isTokenOf(rollout, token)) return 'agent';
  await access.require(token, { ...parsed(inNamespace, request.params), ...right });
  return 'user';
}

/** Checks that a caller may reach the endpoints of the Rollout in its path. */
export type Admit = (
  request: FastifyRequest,
  viewOnly?: boolean,
) => Promise<{ name: ObjectName; dial: (capability: Capability) => Promise<Socket> }>;

export function admitter(access: Access, pods: Pods): Admit {
  return async (request, viewOnly) => {
    await authorize(request, viewOnly ? TO_WATCH : TO_ACT, { access, pods });
    const name = parsed(named, request.params);
    const rollout = await pods.find(name);
    if (!rollout) throw notFound('Rollout', name);
    return { name, dial: (capability) => pods.dial(rollout, capability, viewOnly) };
  };
}
