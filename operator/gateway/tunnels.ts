// A Rollout's endpoints as bytes over a WebSocket, for callers that can reach only the HTTP port.
import type { Socket } from 'node:net';
import { finished } from 'node:stream';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { createWebSocketStream } from 'ws';
import * as z from 'zod';
import { capabilitySchema } from '../api/environment.ts';
import { VIEW_ONLY } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';
import { endingWith } from './pods.ts';
import { parsed, type Admit } from './requests.ts';

const TUNNEL_ROUTE = '/v1/namespaces/:namespace/rollouts/:name/tunnels/:capability/:mode?';

const tunnelParams = z
  .object({ capability: capabilitySchema, mode: z.literal(VIEW_ONLY).optional() })
  .refine(({ capability, mode }) => !mode || capability === 'rfb', 'Only rfb can be view-only.');

export function serveTunnels(app: FastifyInstance, admit: Admit): void {
  const dialled = new WeakMap<FastifyRequest, Socket>();

  // Before the upgrade, so that a refusal is an ordinary HTTP error.
  async function preHandler(request: FastifyRequest): Promise<void> {
    if (!request.ws) throw new HttpError(426, 'A tunnel is a WebSocket.');
    const { capability, mode } = parsed(tunnelParams, request.params);
    const { dial } = await admit(request, mode === VIEW_ONLY);
    dialled.set(request, endingWith(request.socket, await dial(capability)));
  }

  app.get(TUNNEL_ROUTE, { websocket: true, preHandler }, (socket, request) => {
    const pod = dialled.get(request);
    if (!pod) return;
    // However the pod hangs up, the WebSocket closes cleanly. So any other end is an outage, which no agent can stage.
    const caller = createWebSocketStream(socket).on('error', () => pod.destroy());
    caller.pipe(pod).pipe(caller, { end: false });
    finished(pod, { writable: false }, () => caller.unpipe(pod).end().resume());
  });
}
