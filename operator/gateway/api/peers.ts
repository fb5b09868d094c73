// A browser tool's refs hold only on the connection that took the snapshot, so one gateway takes all of a Rollout's actions.
import type { IncomingMessage } from 'node:http';
import { hostname } from 'node:os';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { digestOf } from '../../api/digest.ts';
import { GATEWAY_PORTS } from '../../api/gateway.ts';
import { httpUrl, open } from '../../api/http.ts';
import { keyOf } from '../../api/meta.ts';
import { readyPodsIn, type ReadyPod } from '../../kube/endpoints.ts';
import { named, parsed } from '../requests.ts';
import { hangUpOf, type Cluster } from './context.ts';

const PASSED_ON = 'rollyard-passed-on';
const OF_ONE_HOP = [
  'connection',
  'content-length',
  'expect',
  'host',
  'keep-alive',
  'transfer-encoding',
  'upgrade',
];

/** Rendezvous hashing: when a gateway comes or goes, only its own Rollouts move. */
export function ownerOf(rollout: string, gateways: readonly ReadyPod[]): ReadyPod | undefined {
  const rank = ({ name }: ReadyPod): string => digestOf(`${rollout} ${name}`);
  return gateways.toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1))[0];
}

function endToEnd(headers: IncomingMessage['headers']): Record<string, string> {
  const kept = Object.entries(headers).filter(([name]) => !OF_ONE_HOP.includes(name));
  return Object.fromEntries(kept) as Record<string, string>;
}

/** A route's `preHandler`. The owner checks the caller again. */
export function passToOwner({
  gateways,
}: Cluster): (request: FastifyRequest, reply: FastifyReply) => Promise<unknown> {
  return async ({ method, url: path, params, headers, body }, reply) => {
    const owner = ownerOf(keyOf(parsed(named, params)), gateways.values().flatMap(readyPodsIn).toArray());
    if (!owner || owner.name === hostname() || headers[PASSED_ON]) return undefined;

    const destination = { url: httpUrl(owner.address, GATEWAY_PORTS.http), options: { agent: false } };
    const call = {
      method,
      path,
      headers: { ...endToEnd(headers), [PASSED_ON]: 'true' },
      signal: hangUpOf(reply),
    };
    const answer = await new Promise<IncomingMessage | undefined>((resolve, reject) => {
      open(destination, { ...call, timeoutMs: 0 })
        .on('response', resolve)
        // An owner that has just gone has done nothing, so this gateway can.
        .on('error', (error: NodeJS.ErrnoException) =>
          error.syscall === 'connect' ? resolve(undefined) : reject(error),
        )
        .end(JSON.stringify(body));
    });
    return (
      answer &&
      reply
        .code(answer.statusCode ?? 502)
        .headers(endToEnd(answer.headers))
        .send(answer)
    );
  };
}
