// A browser tool's refs hold only on the connection that took the snapshot, so one gateway takes all of a Rollout's actions.
import { once } from 'node:events';
import { hostname } from 'node:os';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { digestOf } from '../../api/digest.ts';
import { endToEnd, forward } from '../../api/forward.ts';
import { GATEWAY_PORTS } from '../../api/gateway.ts';
import { httpUrl } from '../../api/http.ts';
import { keyOf } from '../../api/meta.ts';
import { readyPodsIn, type ReadyPod } from '../../kube/endpoints.ts';
import type { Cluster } from '../cluster.ts';
import { named, parsed } from '../requests.ts';

const PASSED_ON = 'rollyard-passed-on';

/** Rendezvous hashing: when a gateway comes or goes, only its own Rollouts move. */
export function ownerOf(rollout: string, gateways: readonly ReadyPod[]): ReadyPod | undefined {
  const rank = ({ name }: ReadyPod): string => digestOf(`${rollout} ${name}`);
  return gateways.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))[0];
}

/** A route's `preHandler`. The owner checks the caller again. */
export function passToOwner({
  gateways,
}: Cluster): (request: FastifyRequest, reply: FastifyReply) => Promise<void> {
  return async ({ method, url: path, params, headers, body }, reply) => {
    const owner = ownerOf(keyOf(parsed(named, params)), gateways.values().flatMap(readyPodsIn).toArray());
    if (!owner || owner.name === hostname() || headers[PASSED_ON]) return;

    const destination = { url: httpUrl(owner.address, GATEWAY_PORTS.http), options: { agent: false } };
    // The body has been parsed, and is written anew.
    const { 'content-length': _length, ...kept } = endToEnd(headers);
    const call = { method, path, headers: { ...kept, [PASSED_ON]: 'true' } };
    try {
      await once(forward(destination, call, reply.raw).end(JSON.stringify(body)), 'response');
      reply.hijack();
    } catch (error) {
      // An owner that has just gone has done nothing, so this gateway can.
      if ((error as NodeJS.ErrnoException).syscall !== 'connect') throw error;
    }
  };
}
