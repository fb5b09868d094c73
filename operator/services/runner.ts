import { readFile } from 'node:fs/promises';
import { GATEWAY_PORTS } from '../api/gateway.ts';
import { httpUrl } from '../api/http.ts';
import { gatewayService } from '../api/settings.ts';
import { Gateway } from '../client/gateway.ts';
import { Runner } from '../runner/runner.ts';
import { serveMetrics } from './observability.ts';
import { exitOnSigterm, survivePlaywright, type Service } from './service.ts';

const TOKEN_FILE = '/run/rollyard/gateway/token';

export const run: Service = async (kube, settings, log) => {
  survivePlaywright(log);
  const url = httpUrl(gatewayService(settings).host, GATEWAY_PORTS.http);
  const gateway = new Gateway(async () => ({ url, token: await readFile(TOKEN_FILE, 'utf8') }));
  const runner = new Runner(kube, gateway, settings, log);
  exitOnSigterm(() => runner.drain());
  await runner.start();
  serveMetrics();
  log.info('Running');
};
