// The `grader` container. When it exits, `env` and `sandbox` follow, and the pod is over.
import * as z from 'zod';
import { httpUrl } from '../../operator/api/http.ts';
import { MOUNTS, SIDECAR_PORT, STOPPED_EXIT_CODE, type SidecarSettings } from '../../operator/api/sidecar.ts';
import { verifier } from '../../operator/api/signing.ts';
import { ApiServer } from './api-server.ts';
import { Arbiter } from './arbiter.ts';
import { sidecarServer } from './server.ts';
import { startUp } from './start-up.ts';

// A schema is used once or twice in a pod's life, which does not repay compiling it.
z.config({ jitless: true });

const env = z
  .object({
    ROLLYARD_SIDECAR: z.string(),
    POD_UID: z.string(),
    POD_IP: z.string(),
    KUBERNETES_SERVICE_HOST: z.string(),
    KUBERNETES_SERVICE_PORT: z.string(),
  })
  .parse(process.env);
const settings = JSON.parse(env.ROLLYARD_SIDECAR) as SidecarSettings;

// The pod is being taken away. What that means for the Rollout is for the controller to say.
process.on('SIGTERM', () => process.exit(STOPPED_EXIT_CODE));

const verify = verifier(settings.publicKey);
const api = new ApiServer(
  httpUrl(env.KUBERNETES_SERVICE_HOST, env.KUBERNETES_SERVICE_PORT, 'https'),
  MOUNTS.token,
);
const arbiter = new Arbiter();

sidecarServer(arbiter, {
  read: (token) => verify(env.POD_UID, token),
  isInside: (address) => address === env.POD_IP || address === '::1' || address.startsWith('127.'),
}).listen(SIDECAR_PORT, env.POD_IP);

await arbiter.start((report) => startUp(settings, api, report));
await arbiter.done;
process.exit(0);
