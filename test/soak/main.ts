// make soak: no clock is faked, and no lifetime of Rollyard's is shortened.
import { deepEqual, equal } from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from 'node:tls';
import { KubeConfig } from '@kubernetes/client-node';
import { execa } from 'execa';
import { artifactsOf } from '../../operator/api/gateway.ts';
import { MOUNTS } from '../../operator/api/sidecar.ts';
import { Gateway } from '../../operator/client/gateway.ts';
import { Rollouts } from '../../operator/client/rollouts.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { Kube } from '../../operator/kube/client.ts';
import { TOKEN_REVIEWS } from '../../operator/kube/resources.ts';
import { certify } from '../support/certificates.ts';
import { eventually } from '../support/eventually.ts';
import { Release } from '../support/release.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { kube } from '../support/site.ts';
import { holdPort, portForward, sshOptions } from '../support/ssh.ts';

const MINUTE_MS = 60_000;
const SERVICES = ['controller', 'gateway', 'runner'];
const release = new Release('soak');
const { namespace } = release;

/** Puts a new certificate in the gateway's Secret. */
async function certifyGateway(folder: string, minutes: number) {
  await certify(folder, 'gateway.test', { expiry: new Date(Date.now() + minutes * MINUTE_MS) });
  const files = [`--cert=${folder}/tls.crt`, `--key=${folder}/tls.key`];
  const secret = await release.kubectl([
    'create',
    'secret',
    'tls',
    'tls',
    ...files,
    '--dry-run=client',
    '-oyaml',
  ]);
  await release.kubectl(['apply', '-f', '-'], secret);
}

async function checkGatewayTls(folder: string) {
  const { port, stop } = await portForward(release, 'https');
  const socket = connect({ host: '127.0.0.1', port, ca: readFileSync(`${folder}/tls.crt`) });
  await once(socket, 'secureConnect').finally(() => {
    socket.destroy();
    stop();
  });
}

/** A kubeconfig whose user has only the plugin's certificates. */
function userWithPlugin(folder: string) {
  const config = new KubeConfig();
  config.loadFromDefault();
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: process.execPath,
    args: [join(import.meta.dirname, 'plugin.ts'), 'soak', folder],
  };
  config.loadFromClusterAndUser(config.getCurrentCluster()!, { name: 'soak', exec });
  const path = join(folder, 'kubeconfig');
  writeFileSync(path, config.exportConfig());
  return { path, kube: new Kube(config) };
}

async function tokensInUse(rolloutPods: string[]) {
  const read = (target: string[], folder: string) =>
    release.kubectl(['exec', ...target, '--', 'cat', `${folder}/token`]);
  return Promise.all([
    ...rolloutPods.map((pod) => read([pod, '-c', 'grader'], MOUNTS.token)),
    ...SERVICES.map((name) =>
      read([`deployment/${release.release}-${name}`], '/var/run/secrets/kubernetes.io/serviceaccount'),
    ),
  ]);
}

async function countAccepted(tokens: string[]) {
  const reviews = await Promise.all(
    tokens.map((token) => kube.create(TOKEN_REVIEWS, undefined, { spec: { token } })),
  );
  return reviews.filter(({ status }) => status.authenticated).length;
}

/** Each service's pod, and how often it has restarted. */
async function serviceLives() {
  const pods = (await Promise.all(SERVICES.map((name) => release.servicePods(name)))).flat();
  return pods.map(({ metadata, status }) => [metadata.uid, status!.containerStatuses![0]!.restartCount]);
}

async function soak(folder: string) {
  await release.createNamespace();
  await certifyGateway(folder, 30);
  await release.install({
    users: [{ kind: 'User', name: 'soak' }],
    gateway: { tlsSecretName: 'tls' },
    environments: { verilog: { warmPool: { min: 1, max: 1 } } },
  });
  await checkGatewayTls(folder);
  const running = await release.start({ timeoutSeconds: 7200 });
  const warm = await eventually(async () => {
    await release.kubectl(['wait', 'ryenv/verilog', '--for=jsonpath={.status.warm}=1', '--timeout=0']);
    const names = (await release.podsOf('verilog')).map(({ metadata }) => metadata.name);
    equal(names.length, 2);
    return names.find((name) => name !== running.status.podName)!;
  });
  const [tokens, lives] = [await tokensInUse([running.status.podName!, warm]), await serviceLives()];
  equal(await countAccepted(tokens), tokens.length);

  const user = userWithPlugin(folder);
  const rollouts = new Rollouts(user.kube, namespace);
  const gateway = new Gateway(throughApiServer(user.kube, namespace));
  const command = ['rollyard', '-n', namespace, 'connect', running.metadata.name];
  const held = await holdPort('env', [`KUBECONFIG=${user.path}`, ...command]);
  const startedMs = Date.now();
  const minutes = () => (Date.now() - startedMs) / MINUTE_MS;
  let [calls, isRenewed] = [0, false];
  try {
    while ((await countAccepted(tokens)) > 0) {
      if (minutes() > 70) throw new Error('The API server still takes a token that should have expired.');
      await rollouts.get(running.metadata.name);
      await text(await gateway.trace(artifactsOf(running.metadata)));
      calls += 2;
      if (!isRenewed && minutes() > 20) {
        await certifyGateway(folder, 120);
        isRenewed = true;
      }
      await sleep(5_000);
    }
    await execa('ssh', [...sshOptions(held.port), 'agent@127.0.0.1', 'cat > sources/dff.sv'], {
      input: RIGHT_DFF,
    });
  } finally {
    held.stop();
  }

  await checkGatewayTls(folder);
  const { status } = await release.run();
  deepEqual([status.podName, status.reward], [warm, 1]);
  equal((await release.submit(running)).reward, 1);
  deepEqual(await serviceLives(), lives);
  return {
    minutes: Math.round(minutes()),
    'expired tokens of sidecars and services': tokens.length,
    'client certificates issued': readFileSync(join(folder, 'issued'), 'utf8').trim().split('\n').length,
    'calls with those, none refused': calls,
  };
}

await using folder = await mkdtempDisposable(join(tmpdir(), 'rollyard-soak-'));
console.table(await soak(folder.path).finally(() => release.remove()));
