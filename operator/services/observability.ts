import { createServer } from 'node:http';
import { collectDefaultMetrics, register } from 'prom-client';
import { HEALTH_PATH } from '../api/gateway.ts';

/** No Rollout's pod can reach it. */
const PORT = 9090;

/** Call it once the service can do its work: the probes take an answer to mean that. */
export function serveMetrics(): void {
  collectDefaultMetrics();
  createServer(({ url }, response) => {
    if (url === HEALTH_PATH) return void response.end('ok');
    if (url !== '/metrics') return void response.writeHead(404).end();
    register.metrics().then(
      (text) => response.setHeader('content-type', register.contentType).end(text),
      () => response.writeHead(500).end(),
    );
  }).listen(PORT);
}
