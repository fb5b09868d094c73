// Users' own images and services. The guide's commands, with a glibc image, are in docs.test.ts.
import { afterEach, expect, test } from '@jest/globals';
import { callTool, toolboxFor } from '../../operator/tools/toolbox.ts';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { BUSYBOX, scriptTask, stockEnvironment } from '../support/scripts.ts';
import { attempt, site } from '../support/site.ts';
import { holdCli, sshOptions } from '../support/ssh.ts';

afterEach(() => site.tidy());

const HAS_FILE = { command: 'untrusted grep -qx right work/file; echo $((!$?)) > $ROLLYARD_VERDICT' };
const web = (changes = {}) => ({
  name: 'web',
  image: BUSYBOX,
  port: 8000,
  readyPath: '/',
  command: ['sh', '-c', 'cd /dev/shm; sleep 2; echo hello > index.html; exec httpd -f -p 127.0.0.1:8000'],
  ...changes,
});

/** Whether the API server finds this pod, at least, fit for a Pod Security level. */
async function meets(level: string, { status }) {
  const label = ['label', 'namespace', site.namespace, `pod-security.kubernetes.io/enforce=${level}`];
  const { stderr } = await attempt('kubectl', [...label, '--dry-run=server']);
  return !stderr.includes(status.podName) && !stderr.includes('other pod');
}

test("bare busybox gets a warm pool, a terminal, sftp, a model's tools and a grade", async () => {
  await stockEnvironment('bare', BUSYBOX, { warmPool: { min: 1, max: 1 } });
  await site.kubectl(['wait', 'ryenv/bare', '--for=jsonpath={.status.warm}=1', '--timeout=90s']);
  const [warm] = await site.podsOf('bare');
  const rollout = await site.start(await scriptTask('bare', HAS_FILE));
  expect(rollout.status.podName).toBe(warm!.metadata.name);
  expect(await meets('restricted', rollout)).toBe(true);

  const toolbox = toolboxFor(rollout, site.gateway, 'cdp');
  const command = 'mkdir work; id -u; touch /file; cat /proc/1/environ; ls /check /submission';
  const { content } = await callTool(
    toolbox.tools,
    'shell',
    JSON.stringify({ command }),
    AbortSignal.timeout(60_000),
  );
  await toolbox.close();
  expect(JSON.stringify(content)).toMatch(/1000.*Read-only.*denied.*No such.*No such/);

  const { port, stop } = await holdCli(site, ['connect', rollout.metadata.name]);
  await attempt('scp', [
    ...sshOptions(port),
    `${folderWith({ file: 'right\n' })}/file`,
    'agent@127.0.0.1:work/',
  ]);
  const { stdout } = await attempt('ssh', [...sshOptions(port), '-tt', 'agent@127.0.0.1', 'tty']).finally(
    stop,
  );
  expect(stdout).toContain('/dev/pts/');
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 1 });
});

test("root, in a Task's own image, can change the image and use DNS, and cannot reach init", async () => {
  await stockEnvironment('root', BUSYBOX, { runAsRoot: true, writableRoot: true, network: { dns: true } });
  const rollout = await site.start(
    await scriptTask(
      'root',
      { command: `grep -q localhost /etc/hosts && ${HAS_FILE.command}` },
      { image: 'node:24-trixie-slim' },
    ),
  );
  expect([await meets('baseline', rollout), await meets('restricted', rollout)]).toEqual([true, false]);
  const { stdout } = await site.sh(
    rollout,
    `id -u; node -p 'typeof fetch'; getent hosts kubernetes.default >/dev/null && echo resolves
    cat /proc/1/environ || echo hidden; touch /opt/rollyard/bin/x || echo fixed
    grep CapEff /proc/self/status | { read _ bits; echo raw $((0x$bits >> 13 & 1)); }
    mkdir work; echo right > work/file; chown -R 7:7 work; chmod 0 work/file work
    echo > /etc/hosts; rm /usr/bin/tar /usr/bin/find; echo /missing.so > /etc/ld.so.preload
    /opt/rollyard/bin/cat /dev/null 2>&1`,
  );
  expect(stdout.split('\n')).toEqual(['0', 'function', 'resolves', 'hidden', 'fixed', 'raw 0']);
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward: 1 });
});

test('a device, a node selector, a toleration and a pull secret reach the pod', async () => {
  const node = await site.kubectl(['get', 'nodes', '-o', 'name']);
  const advertise = (count: string | null) =>
    site.kubectl([
      'patch',
      node,
      '--subresource=status',
      '--type=merge',
      '-p',
      JSON.stringify({
        status: { capacity: { 'example.com/gpu': count }, allocatable: { 'example.com/gpu': count } },
      }),
    ]);
  const scheduling = {
    nodeSelector: { 'kubernetes.io/os': 'linux' },
    tolerations: [{ key: 'gpu', operator: 'Exists' }],
  };
  await stockEnvironment('gpu', BUSYBOX, {
    images: { env: BUSYBOX, pullSecrets: ['registry'] },
    resources: { env: { limits: { 'example.com/gpu': 1 } } },
    scheduling,
  });
  const created = await site.rollouts.create(await scriptTask('gpu', HAS_FILE));
  await site.rollouts.until(created, ({ status }) => /Insufficient example.com\/gpu/.test(status.message!));
  await advertise('1');
  try {
    expect((await site.pod(await site.rollouts.started(created)))!.spec).toMatchObject({
      nodeSelector: scheduling.nodeSelector,
      tolerations: expect.arrayContaining(scheduling.tolerations),
      imagePullSecrets: [{ name: 'registry' }],
    });
  } finally {
    await advertise(null);
  }
});

test('a slow service is ready before the Rollout is, and one that the agent kills scores 0', async () => {
  await stockEnvironment('served', BUSYBOX);
  const fragile = {
    name: 'once',
    image: BUSYBOX,
    port: 8001,
    command: ['sh', '-c', 'until nc -l -p 8001 | grep -q die; do :; done'],
  };
  const command = 'echo 1 > $ROLLYARD_VERDICT';
  const prepare = 'wget -q -O /tmp/page http://127.0.0.1:8000/';
  const rollout = await site.start(
    await scriptTask('served', { command, prepare }, { services: [web(), fragile] }),
  );
  expect((await site.sh(rollout, 'wget -q -O - http://127.0.0.1:8000/')).stdout).toBe('hello');
  expect(await meets('restricted', rollout)).toBe(true);
  await site.sh(rollout, 'echo die | nc 127.0.0.1 8001');
  expect((await site.finished(rollout)).status).toMatchObject({
    phase: 'Graded',
    reason: 'ServiceDied',
    reward: 0,
  });
  await eventually(async () => expect(await site.podsOf('served')).toEqual([]));
});

test('a service that crashes is named, with its last words', async () => {
  await stockEnvironment('broken', BUSYBOX, {
    services: [web({ command: ['sh', '-c', 'echo no password; exit 3'] })],
  });
  const created = await site.rollouts.create(await scriptTask('broken', HAS_FILE));
  const { status } = await site.rollouts.until(created, ({ status }) => status.reason === 'PodCrashed');
  expect(status.message).toMatch(/service-web.*exit code 3, no password/);
});
