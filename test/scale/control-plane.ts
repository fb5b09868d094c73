// An etcd and an API server with the local cluster's flags.
import { spawn } from 'node:child_process';
import { openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import { STATE } from '../../hack/lib/paths.ts';
import { succeeds } from '../../hack/lib/run.ts';
import { waitUntil } from '../../hack/lib/wait.ts';
import { writeCredentials } from '../../hack/native/credentials.ts';
import { foundation } from '../../hack/native/daemons.ts';
import { API_PORT } from '../../hack/native/layout.ts';
import { pathOf } from '../../operator/api/meta.ts';
import type { Kube } from '../../operator/kube/client.ts';
import { SERVICE_ACCOUNTS } from '../../operator/kube/resources.ts';

export const AUDIT_LOG = '/run/audit.log';

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived'],
  rules: [
    { level: 'None', resources: [{ group: 'coordination.k8s.io' }] },
    { level: 'None', verbs: ['watch'] },
    { level: 'Metadata', userGroups: ['system:serviceaccounts'] },
  ],
};

/** Resolves with the process ids of the two. */
export async function startControlPlane() {
  await writeCredentials(API_PORT);
  writeFileSync('/run/audit.json', JSON.stringify(AUDIT_POLICY));
  const start = (name: string, ...flags: string[]) => {
    const [program, ...words] = foundation(API_PORT).find((daemon) => daemon.name === name)!.command;
    const log = openSync(join(STATE, `${name}.log`), 'w');
    return spawn(program!, [...words, ...flags], { stdio: ['ignore', log, log] }).pid!;
  };
  const etcd = start('etcd');
  const apiServer = start(
    'kube-apiserver',
    '--service-cluster-ip-range=127.96.0.0/16',
    '--audit-policy-file=/run/audit.json',
    `--audit-log-path=${AUDIT_LOG}`,
    '--audit-log-maxsize=4096',
  );
  await waitUntil('the API server is ready', () => succeeds(['kubectl', 'get', '--raw=/readyz']));
  return { etcd, apiServer };
}

export async function tokenOf(admin: Kube, namespace: string, name: string, boundObjectRef?: object) {
  const call = { method: 'POST', path: `${pathOf(SERVICE_ACCOUNTS, { namespace, name })}/token` };
  const { status } = await admin.request<any>(call, { spec: { boundObjectRef, expirationSeconds: 86_400 } });
  return status.token as string;
}

/** The administrator's kubeconfig, with a service account's token instead. */
export async function configOf(admin: Kube, namespace: string, account: string) {
  const config = new KubeConfig();
  config.loadFromDefault();
  const token = await tokenOf(admin, namespace, account);
  config.users = config.users.map(({ name }) => ({ name, token }));
  return config;
}
