import { readFileSync } from 'node:fs';
import { Agent } from 'node:https';
import { join } from 'node:path';
import { sendJson, type Call } from '../../operator/api/http.ts';
import { pathOf, type ObjectName } from '../../operator/api/meta.ts';
import { ROLLOUTS, type RolloutStatus } from '../../operator/api/rollout.ts';

/** On a busy node, a starting sidecar can wait seconds for the CPU that a handshake takes. */
const PING_MS = 5_000;

/** The two requests that a sidecar makes of Kubernetes. A full client would triple its memory. */
export class ApiServer {
  readonly #url: string;
  readonly #folder: string;
  readonly #agent = new Agent({ keepAlive: true });

  constructor(url: string, credentialsFolder: string) {
    this.#url = url;
    this.#folder = credentialsFolder;
  }

  ping(): Promise<void> {
    return this.#request({ path: '/version', timeoutMs: PING_MS });
  }

  /** The connection does not outlast a long episode, whose result should not wait for a handshake. */
  reconnect(): void {
    if (Object.keys(this.#agent.freeSockets).length === 0) this.ping().catch(() => {});
  }

  writeStatus(rollout: ObjectName, status: RolloutStatus): Promise<void> {
    const path = `${pathOf(ROLLOUTS, rollout)}/status`;
    const headers = { 'content-type': 'application/merge-patch+json' };
    return this.#request({ method: 'PATCH', path, headers }, { status });
  }

  async #request(call: Call, body?: object): Promise<void> {
    // The kubelet rotates both under a warm pod.
    const [token, ca] = ['token', 'ca.crt'].map((name) => readFileSync(join(this.#folder, name), 'utf8'));
    const options = { agent: this.#agent, ca, headers: { authorization: `Bearer ${token}` } };
    await sendJson({ url: this.#url, options }, call, body);
  }
}
