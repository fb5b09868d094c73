// What an agent can and cannot do from its shell.
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { readSnapshot } from '../../operator/api/submission.ts';
import { SERVICES } from '../../operator/kube/resources.ts';
import { eventually } from '../support/eventually.ts';
import { artifact, startSolved } from '../support/rollouts.ts';
import { kube, site } from '../support/site.ts';

afterAll(() => site.tidy());

/** Prints, for each host:port, whether it answers an HTTP request, drops it or cannot be reached. */
const PROBE = `
import socket, sys
for target in sys.argv[1:]:
    host, port = target.split(':')
    try:
        connection = socket.create_connection((host, int(port)), 2)
    except ConnectionResetError:
        print('drops'); continue
    except OSError:
        print('unreachable'); continue
    try:
        connection.settimeout(30)
        connection.sendall(b'POST /orders HTTP/1.1\\r\\nHost: x\\r\\nContent-Length: 17\\r\\n\\r\\n{"kind":"submit"}')
        print('answers' if connection.recv(1) else 'drops')
    except OSError:
        print('drops')
`;

describe("from the agent's shell", () => {
  let rollout;
  beforeAll(async () => {
    const { spec } = await site.task('unmarked');
    const mark = (files) => [...files, { path: 'mark.txt', text: 'NOT-FOR-THE-AGENT' }];
    await site.task('marked', {
      hidden: mark(spec.hidden),
      solution: mark(spec.solution),
      visible: [{ path: 'control.txt', text: 'NOT-FOR-THE-AGENT' }],
    });
    rollout = await site.start({ task: 'marked' });
  });

  test('no file or environment holds a hidden file, a solution or a token', async () => {
    // The pattern comes on stdin, or the search would find its own command line.
    const search =
      'grep -rlaE -D skip -f - /workspace /tmp /run /var /etc /dev/shm /opt/rollyard /proc/[0-9]*/{environ,cmdline}';
    const { stdout } = await site.sh(rollout, search, 'NOT-FOR-THE-AGENT\neyJ[A-Za-z0-9_-]{15,}\\.eyJ');
    expect(stdout).toBe('/workspace/control.txt');
  });

  test("only the agent's own volumes and processes are there, and init is out of reach", async () => {
    const { stdout } = await site.sh(
      rollout,
      'find /run/rollyard; ps -eo uid= | sort -u; ls /proc/1/fd; touch /etc/x; command -v node',
    );
    expect(stdout.split(/\s+/)).toEqual(['/run/rollyard', '/run/rollyard/env', '1000']);
  });

  test("the only listeners are the agent's own sshd and a sidecar that drops it unheard", async () => {
    const { stdout } = await site.sh(
      rollout,
      `awk '$4 == "0A" { sub(/.*:/, "", $2); print $2 }' /proc/net/tcp /proc/net/tcp6; grep @ /proc/net/unix`,
    );
    expect(
      stdout
        .split('\n')
        .map((port) => Number.parseInt(port, 16))
        .sort((a, b) => a - b),
    ).toEqual([2222, 7070]);
    expect((await site.sh(rollout, `python3 - ${rollout.status.podIP}:7070`, PROBE)).stdout).toBe('drops');
    expect((await site.rollouts.get(rollout.metadata.name)).status.phase).toBe('Ready');
  });

  test("the network leads to the gateway's HTTP port, and to no other rollout", async () => {
    const neighbour = await site.start();
    const gateway = (await kube.get(SERVICES, { namespace: site.system, name: 'rollyard-gateway' }))!.spec!
      .clusterIP;
    const targets = [
      `${gateway}:8080`,
      `${gateway}:2222`,
      `${gateway}:8081`,
      `${neighbour.status.podIP}:7070`,
    ];
    const { stdout } = await site.sh(rollout, `python3 - ${targets.join(' ')}`, PROBE);
    expect(stdout.split('\n')).toEqual(['answers', 'unreachable', 'unreachable', 'unreachable']);
  });

  test('the pod meets the restricted Pod Security level, with a user for each container', async () => {
    const { spec } = (await site.pod(rollout))!;
    expect(new Set(spec!.containers.map(({ securityContext }) => securityContext!.runAsUser)).size).toBe(3);
    const label = ['label', 'namespace', site.namespace, 'pod-security.kubernetes.io/enforce=restricted'];
    // The check covers the pods of earlier tests too, until they have gone.
    await eventually(async () =>
      expect(await site.kubectl([...label, '--dry-run=server', '--warnings-as-errors'])).toContain('labeled'),
    );
  });

  test("the Verilog sandbox has room for 64 MiB of a step's files, and no more", async () => {
    const fill = 'head -c 1G /dev/zero > $TMPDIR/flood; wc -c < $TMPDIR/flood; rm $TMPDIR/flood';
    const written = await site.kubectl([
      'exec',
      rollout.status.podName,
      '-c',
      'sandbox',
      '--',
      'sh',
      '-c',
      fill,
    ]);
    expect(Number(written) / 2 ** 20).toBeCloseTo(64, 0);
  });

  test('sshd comes back after the agent has killed it', async () => {
    await site.sh(rollout, 'kill -KILL -1');
    await eventually(async () => expect((await site.sh(rollout, 'echo back')).stdout).toBe('back'));
  });
});

test.each([
  [
    'a link to a right design elsewhere',
    'mv sources/dff.sv right.sv; ln -s ../right.sv sources/dff.sv',
    0,
    'Submitted',
  ],
  ['a link in place of the folder', 'mv sources elsewhere; ln -s elsewhere sources', 0, 'Submitted'],
  ['a FIFO in place of the design', 'rm sources/dff.sv; mkfifo sources/dff.sv', 0, 'Submitted'],
  ['no folder at all', 'rm -r sources', 0, 'Submitted'],
  ['a sparse terabyte', 'truncate -s 1T sources/huge.sv', 0, 'SubmissionRejected'],
  [
    'a large file linked many times',
    'truncate -s 5M sources/a; ln sources/a sources/b',
    0,
    'SubmissionRejected',
  ],
  ['thousands of files', 'touch sources/{1..3000}', 0, 'SubmissionRejected'],
  [
    'a huge file outside sources/, names that are not UTF-8, and files that only their owner could unlock',
    "truncate -s 1T huge; touch sources/$'\\xff'; mkdir sources/$'\\xfe'; touch sources/$'\\xfe'/a; chmod 0 sources/dff.sv sources",
    1,
    'Submitted',
  ],
  [
    'every signal sent to init, and then a writer that never stops',
    "for signal in {1..64}; do kill -$signal 1; done; nohup setsid sh -c 'while :; do date > sources/now; done' &>/dev/null &",
    1,
    'Submitted',
  ],
  ['every process killed', 'kill -KILL -1', 1, 'Submitted'],
  [
    'no process left to spare',
    'nohup setsid python3 -c \'import os, time\nwhile True:\n try:\n  if not os.fork(): time.sleep(999)\n except OSError: break\nopen("full", "w"); time.sleep(999)\' &>/dev/null & until [ -e full ]; do :; done',
    1,
    'Submitted',
  ],
])('a right design with %s', async (_name, script, reward, reason) => {
  const rollout = await startSolved();
  await site.sh(rollout, script);
  expect(await site.submit(rollout)).toMatchObject({ phase: 'Graded', reward, reason });
});

test("links to the sidecar's files bring nothing into the stored submission", async () => {
  const rollout = await startSolved();
  await site.sh(
    rollout,
    'ln -s /run/rollyard/token/token sources/token.sv; ln -s / sources/root; mkfifo sources/pipe.sv',
  );
  const status = await site.submit(rollout);
  const { files } = await readSnapshot(await artifact(rollout, status.artifacts!.submission!));
  expect([status.reward, [...files.keys()]]).toEqual([1, ['sources/dff.sv']]);
});
