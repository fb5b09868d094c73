import { setTimeout as sleep } from 'node:timers/promises';
import { GATEWAY_PORTS, HEALTH_PATH } from '../../operator/api/gateway.ts';
import { httpUrl, sendJson, type Destination } from '../../operator/api/http.ts';
import {
  LOOPBACK_PORTS,
  SANDBOX_SOCKET,
  type SidecarSettings,
  type SidecarState,
} from '../../operator/api/sidecar.ts';
import { connectSandbox, type Sandbox } from '../sandbox/client.ts';
import type { ApiServer } from './api-server.ts';
import { Endpoints } from './endpoints.ts';
import { judgeFor } from './judge.ts';
import { isBlocked } from './network.ts';
import { eventually } from './patience.ts';
import type { Pod } from './pod.ts';
import { connectRooms } from './rooms.ts';
import { connectScreen } from './screen/screen.ts';
import { reachService } from './services.ts';
import { warmUp } from './staging.ts';
import { storeFor } from './store.ts';
import { connectWorkspace } from './workspace.ts';

/** Some network plugins apply a policy only after the pod has started. */
const POLICY_GRACE_MS = 10_000;
const PAUSE_MS = 100;

const NO_SANDBOX: Sandbox = {
  connected: true,
  run: () => Promise.reject(new Error('The Environment has no sandbox.')),
  close: () => {},
};

/** Resolves once everything that an episode needs has answered, and says what it waits for until then. */
export async function startUp(
  settings: SidecarSettings,
  api: ApiServer,
  report: (state: SidecarState) => void,
): Promise<Pod> {
  const gateway: Destination = { url: httpUrl(settings.gatewayHost, GATEWAY_PORTS.http) };
  const reachGateway = (): Promise<void> => sendJson(gateway, { path: HEALTH_PATH, timeoutMs: 1_000 });

  function awaiting<T>(waitingFor: string, promise: Promise<T>): Promise<T> {
    report({ phase: 'starting', waitingFor });
    return promise;
  }

  async function testPolicy(): Promise<boolean> {
    const patientUntilMs = Date.now() + POLICY_GRACE_MS;
    for (;;) {
      const probe = (): Promise<boolean> =>
        isBlocked(settings.gatewayHost, GATEWAY_PORTS.canary, reachGateway);
      const enforced = await eventually(probe, PAUSE_MS);
      if (enforced || settings.allowUnenforced) return enforced;
      const exposed = Date.now() > patientUntilMs;
      if (exposed) report({ phase: 'exposed' });
      await sleep(exposed ? POLICY_GRACE_MS : PAUSE_MS);
    }
  }

  const { capabilities, services, replay } = settings;
  // `env` starts its endpoints once it is connected, and they boot while the network is tested.
  const connecting = connectWorkspace();
  const enforced = await awaiting(`the gateway at ${gateway.url}`, testPolicy());
  await awaiting(
    'the API server',
    eventually(() => api.ping(), PAUSE_MS),
  );
  const workspace = await awaiting('the env container', connecting);
  const sandbox =
    settings.sandbox === 'program'
      ? await awaiting('the sandbox container', connectSandbox(SANDBOX_SOCKET))
      : NO_SANDBOX;
  const rooms =
    settings.sandbox === 'script'
      ? await awaiting('the sandbox and arena containers', connectRooms())
      : undefined;
  for (const service of services)
    await awaiting(
      `service ${service.name} on 127.0.0.1:${service.port}`,
      eventually(() => reachService(service), PAUSE_MS),
    );
  const endpoints = new Endpoints();
  for (const capability of capabilities) {
    await awaiting(
      `the ${capability} endpoint`,
      eventually(() => endpoints.reach(capability), 20),
    );
  }

  const pod: Pod = {
    networkPolicy: enforced ? 'Enforced' : 'NotEnforced',
    has: [
      ...capabilities,
      ...(rooms ? (['script'] as const) : settings.sandbox ? (['sandbox'] as const) : []),
    ],
    endpoints,
    workspace,
    sandbox,
    rooms,
    screen: capabilities.includes('rfb') ? await connectScreen(LOOPBACK_PORTS.rfb, { replay }) : undefined,
    reachGateway,
    prepareToWrite: () => api.reconnect(),
    storeFor: (assignment) => storeFor(gateway, assignment),
    judgeFor: (assignment) => judgeFor(gateway, assignment),
    writeStatus: (rollout, status) => api.writeStatus(rollout, status),
  };
  await awaiting('the graders', warmUp(pod));
  return pod;
}
