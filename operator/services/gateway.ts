import { createServer, type Server } from 'node:net';
import { ENVIRONMENTS } from '../api/environment.ts';
import { EVALS } from '../api/eval.ts';
import { GATEWAY_PORTS } from '../api/gateway.ts';
import { ROLLOUTS } from '../api/rollout.ts';
import { gatewaySlices, inEachNamespace } from '../api/settings.ts';
import { signer, verifier } from '../api/signing.ts';
import { LABELS } from '../controllers/pod/facts.ts';
import { Access } from '../gateway/access.ts';
import { httpServer } from '../gateway/http.ts';
import { Judge } from '../gateway/judge/judge.ts';
import { judgeSettingsSchema } from '../gateway/judge/settings.ts';
import { Listeners, tlsFront } from '../gateway/listeners.ts';
import { measureRoom } from '../gateway/metrics.ts';
import { Pods } from '../gateway/pods.ts';
import { rfbServer } from '../gateway/rfb.ts';
import { sshServer } from '../gateway/ssh/server.ts';
import { keepCollecting } from '../gateway/store/collector.ts';
import { storeSettingsSchema } from '../gateway/store/settings.ts';
import { Store } from '../gateway/store/store.ts';
import { openVolume } from '../gateway/store/volume.ts';
import { Cache } from '../kube/cache.ts';
import { ENDPOINT_SLICES, PODS } from '../kube/resources.ts';
import { loggingFailures } from '../kube/watch.ts';
import { readJudgeKey, readKey } from './keys.ts';
import { serveMetrics } from './observability.ts';
import { exitOnSigterm, survivePlaywright, type Service } from './service.ts';

const STORE_MOUNT = '/var/lib/rollyard';

export const run: Service = async (kube, settings, log) => {
  const { ROLLYARD_STORE = '{}', ROLLYARD_JUDGE = '{}', ROLLYARD_TLS } = process.env;
  const { s3, retentionDays } = storeSettingsSchema.parse(JSON.parse(ROLLYARD_STORE));
  const listeners = new Listeners();
  // With a volume, the next gateway cannot start until this one has gone.
  exitOnSigterm(s3.bucket ? () => listeners.drain() : undefined);
  survivePlaywright(log);

  const rollouts = new Cache(kube, ROLLOUTS, inEachNamespace(settings));
  const agentPods = new Cache(kube, PODS, inEachNamespace(settings, LABELS.agentOf));
  const pods = new Pods(rollouts, agentPods, signer(await readKey('signing-key')));
  const evals = new Cache(kube, EVALS, inEachNamespace(settings));
  const environments = new Cache(kube, ENVIRONMENTS, inEachNamespace(settings));
  const gateways = new Cache(kube, ENDPOINT_SLICES, gatewaySlices(settings));
  await Promise.all(
    [rollouts, agentPods, evals, environments, gateways].map((cache) => cache.start(loggingFailures(log))),
  );

  const { namespaces } = settings;
  const access = new Access(kube, verifier(await readKey('signing-key.pub')));
  const store = new Store(
    s3.bucket ? (await import('../gateway/store/s3.ts')).openBucket(s3) : await openVolume(STORE_MOUNT),
  );
  const judge = new Judge(judgeSettingsSchema.parse(JSON.parse(ROLLYARD_JUDGE)), readJudgeKey);
  const app = await httpServer(
    {
      kube,
      namespaces,
      access,
      store,
      pods,
      judge,
      rollouts,
      evals,
      environments,
      gateways,
      stopping: listeners.stopping,
    },
    log,
  );
  await app.ready();

  // The canary opens first and never closes: a sidecar that finds HTTP open and the canary shut concludes that a policy shut it.
  createServer((socket) => socket.destroy()).listen(GATEWAY_PORTS.canary);
  const open = (server: Server, port: number): void =>
    listeners.open(server, port, (socket) => pods.isAgentPod(socket));
  open(sshServer(await readKey('ssh-host-key'), pods, log), GATEWAY_PORTS.ssh);
  open(rfbServer(pods, log), GATEWAY_PORTS.rfb);
  open(app.server, GATEWAY_PORTS.http);
  if (ROLLYARD_TLS) open(tlsFront(app.server, ROLLYARD_TLS, log), GATEWAY_PORTS.https);

  measureRoom(store.shelf);
  serveMetrics();
  log.info(GATEWAY_PORTS, 'Listening');
  await keepCollecting({ kube, store, retentionDays }, namespaces, log);
};
