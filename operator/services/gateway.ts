import { createServer } from 'node:net';
import { ENVIRONMENTS } from '../api/environment.ts';
import { EVALS } from '../api/eval.ts';
import { GATEWAY_PORTS } from '../api/gateway.ts';
import { ROLLOUTS } from '../api/rollout.ts';
import { inEachNamespace } from '../api/settings.ts';
import { signer, verifier } from '../api/signing.ts';
import { Access } from '../gateway/access.ts';
import { httpServer } from '../gateway/http.ts';
import { Judge } from '../gateway/judge/judge.ts';
import { judgeSettingsSchema } from '../gateway/judge/settings.ts';
import { Pods } from '../gateway/pods.ts';
import { rfbServer } from '../gateway/rfb.ts';
import { sshServer } from '../gateway/ssh/server.ts';
import { VolumeStore } from '../gateway/volume-store.ts';
import { Cache } from '../kube/cache.ts';
import { loggingFailures } from '../kube/watch.ts';
import { readJudgeKey, readKey } from './keys.ts';
import { exitOnSigterm, survivePlaywright, type Service } from './service.ts';

const STORE_MOUNT = '/var/lib/rollyard';

export const run: Service = async (kube, settings, log) => {
  exitOnSigterm();
  survivePlaywright(log);
  const rollouts = new Cache(kube, ROLLOUTS, inEachNamespace(settings));
  const pods = new Pods(rollouts, signer(await readKey('signing-key')));
  const evals = new Cache(kube, EVALS, inEachNamespace(settings));
  const environments = new Cache(kube, ENVIRONMENTS, inEachNamespace(settings));
  await Promise.all([rollouts, evals, environments].map((cache) => cache.start(loggingFailures(log))));
  const access = new Access(kube, verifier(await readKey('signing-key.pub')));
  const store = await VolumeStore.open(STORE_MOUNT);
  const judge = new Judge(
    judgeSettingsSchema.parse(JSON.parse(process.env.ROLLYARD_JUDGE ?? '{}')),
    readJudgeKey,
  );

  // The canary opens first: a sidecar that finds HTTP open and the canary shut concludes that a policy shut it.
  createServer((socket) => socket.destroy()).listen(GATEWAY_PORTS.canary);
  sshServer(await readKey('ssh-host-key'), pods, log).listen(GATEWAY_PORTS.ssh);
  rfbServer(pods, log).listen(GATEWAY_PORTS.rfb);
  const app = await httpServer(
    { kube, namespaces: settings.namespaces, access, store, pods, judge, rollouts, evals, environments },
    log,
  );
  await app.ready();
  app.server.listen(GATEWAY_PORTS.http);
  log.info(GATEWAY_PORTS, 'Listening');
};
