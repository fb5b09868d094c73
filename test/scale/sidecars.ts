// The real sidecar's server, arbiter and episode, in pods that have no containers. One process holds them all.
import type { Server } from 'node:http';
import { Agent } from 'node:https';
import { createServer } from 'node:net';
import { finished } from 'node:stream/promises';
import { Arbiter } from '../../graders/sidecar/arbiter.ts';
import type { Pod } from '../../graders/sidecar/pod.ts';
import { sidecarServer } from '../../graders/sidecar/server.ts';
import { verilogGrader } from '../../graders/verilog/grader.ts';
import { digestOf } from '../../operator/api/digest.ts';
import { sendJson } from '../../operator/api/http.ts';
import { pathOf } from '../../operator/api/meta.ts';
import { allOrNothing } from '../../operator/api/result.ts';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { SIDECAR_PORT, type Claimant } from '../../operator/api/sidecar.ts';
import type { Verify } from '../../operator/api/signing.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { tokenOf } from './control-plane.ts';
import { NAMESPACE } from './release.ts';

// There is no sandbox to run a design in.
verilogGrader.setup = () => ({ collects: [], grade: async () => allOrNothing(true, 'Simulated.') });

export class Sidecars {
  readonly #byAddress = new Map<string, Server>();
  readonly #agent = new Agent({ keepAlive: true });
  readonly #admin: Kube;
  readonly #verify: Verify;

  constructor(admin: Kube, verify: Verify) {
    this.#admin = admin;
    this.#verify = verify;
    // A listener each would take more descriptors than a process may have.
    createServer({ noDelay: true }, (socket) => {
      const server = this.#byAddress.get(socket.localAddress!);
      if (!server) return void socket.resetAndDestroy();
      const hangUp = () => socket.destroy();
      server.once('close', hangUp).emit('connection', socket);
      socket.once('close', () => server.off('close', hangUp));
    }).listen(SIDECAR_PORT, '0.0.0.0');
  }

  has(address: string) {
    return this.#byAddress.has(address);
  }

  start(address: string, pod: Claimant) {
    const arbiter = new Arbiter();
    const guard = { read: (token: string) => this.#verify<any>(pod.uid, token), isInside: () => false };
    this.#byAddress.set(address, sidecarServer(arbiter, guard));
    void arbiter.start(async () => this.#surroundingsOf(pod));
  }

  stop(address: string) {
    this.#byAddress.get(address)?.close();
    this.#byAddress.delete(address);
  }

  #surroundingsOf(pod: Claimant): Pod {
    return {
      networkPolicy: 'Enforced',
      has: verilogGrader.needs,
      sandbox: { connected: true } as Pod['sandbox'],
      workspace: {
        stage: (archive) => finished(archive.resume()).then(() => true),
        stop() {},
        handOver: async () => ({ files: new Map(), ignored: [] }),
      },
      async reachGateway() {},
      prepareToWrite() {},
      storeFor: () => ({ upload: async (content: Buffer) => digestOf(content) }) as any,
      judgeFor: async () => undefined,
      // With a token that is bound to the pod, which the admission policy asks for.
      writeStatus: async (rollout, status) => {
        const token = await tokenOf(this.#admin, NAMESPACE, 'rollyard-grader', { kind: 'Pod', ...pod });
        const { url, options } = await this.#admin.destination();
        const headers = { 'content-type': 'application/merge-patch+json', authorization: `Bearer ${token}` };
        const call = { method: 'PATCH', path: `${pathOf(ROLLOUTS, rollout)}/status`, headers };
        await sendJson({ url, options: { ca: options!.ca, agent: this.#agent } }, call, { status });
      },
    };
  }
}
