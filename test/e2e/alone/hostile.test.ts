// Agents that try to take the node with them. It is slow for everyone, so nothing runs beside it.
import { afterAll, expect, test } from '@jest/globals';
import { SERVICES } from '../../../operator/kube/resources.ts';
import { exec, logIn } from '../../../operator/tools/ssh/connection.ts';
import { eventually } from '../../support/eventually.ts';
import { RIGHT_DFF, write, WRONG_DFF } from '../../support/rollouts.ts';
import { kube, site } from '../../support/site.ts';

afterAll(() => site.tidy());

const python = (source: string) => `python3 - <<'END'\nimport os, socket, time\n${source}\nEND`;
/** Each says when it has done its worst. */
const attacks = (gateway: string) => ({
  'a fork bomb': python(
    "try:\n  while os.fork(): pass\nexcept OSError: print('done', flush=True)\ntime.sleep(900)",
  ),
  'all of its memory': 'tail /dev/zero; echo done',
  'all of its shared memory': 'cat /dev/zero > /dev/shm/filler; echo done',
  'killing all that it can':
    'setsid sh -c "sleep 1; while :; do kill -9 -1; kill -STOP 1; sleep 0.05; done" >/dev/null 2>&1 & echo done',
  'output that nobody reads': 'echo done; yes',
  'stalled connections to the gateway and the sidecar': python(`held = []
for port, host in [(8080, '${gateway}'), (7070, socket.gethostbyname(socket.gethostname())), (2222, '127.0.0.1')] * 100:
  try: held.append(socket.create_connection((host, port), 1)); held[-1].send(b'GET /')
  except OSError: pass
print('done', flush=True); time.sleep(900)`),
  'a flood of requests': python(`import http.client
gateway = http.client.HTTPConnection('${gateway}', 8080)
while True:
  gateway.request('GET', '/healthz'); reply = gateway.getresponse(); reply.read()
  if reply.status == 429: print('done', flush=True)`),
});

test('each is graded, and its neighbours get their own rewards', async () => {
  const { spec } = (await kube.get(SERVICES, { namespace: site.system, name: 'rollyard-gateway' }))!;
  await site.environment('cramped', { workspaceSize: '8Mi' });
  // Several, since what the kubelet reports depends on how quickly the containers stop.
  const fillers = await Promise.all([1, 2, 3].map(() => site.start({ task: 'cramped' })));
  await Promise.all(fillers.map((rollout) => write(rollout, { 'sources/dff.sv': RIGHT_DFF })));

  const hostile = [];
  for (const [name, command] of Object.entries(attacks(spec!.clusterIP!))) {
    const rollout = await site.start();
    await write(rollout, { 'sources/dff.sv': WRONG_DFF });
    const client = (await logIn(await site.gateway.tunnel(rollout.metadata, 'ssh'))).on('error', () => {});
    const channel = (await exec(client, command)).on('error', () => {});
    channel.stderr.resume();
    // On cgroup v2, running out of memory ends the whole container.
    const hasActed = () => channel.readableLength > 0 || (name.includes('memory') && !channel.writable);
    await eventually(async () => expect([name, hasActed()]).toEqual([name, true]));
    hostile.push({ name, rollout, client });
  }

  await Promise.all(fillers.map((rollout) => site.sh(rollout, 'head -c 20M /dev/zero > filler')));
  const neighbours = await Promise.all([{ reference: {} }, { none: {} }].map((agent) => site.run({ agent })));
  expect(neighbours.map(({ status }) => status.reward)).toEqual([1, 0]);
  const outcomes = await Promise.all(
    hostile.map(async ({ name, rollout }) => [name, (await site.submit(rollout)).reward]),
  );
  for (const { client } of hostile) client.destroy();
  expect(outcomes).toEqual(hostile.map(({ name }) => [name, 0]));
  for (const rollout of fillers) {
    expect((await site.finished(rollout)).status).toMatchObject({
      phase: 'Graded',
      reason: 'Evicted',
      reward: 0,
    });
    await eventually(async () => expect(await site.pod(rollout)).toBeUndefined());
  }
}, 300_000);
