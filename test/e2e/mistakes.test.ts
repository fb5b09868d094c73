// Ordinary mistakes, with the bundled CLI. None of these starts a pod.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import getPort from 'get-port';
import { eventually } from '../support/eventually.ts';
import { folderWith } from '../support/folders.ts';
import { attempt, kube, site } from '../support/site.ts';

/** Refuses everything, with the status that the path starts with. */
const server = createServer(({ url }, response) => response.writeHead(Number(url!.split('/')[1])).end());
const port = () => (server.address() as AddressInfo).port;

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => void server.close());
afterEach(() => site.tidy());

const fileWith = (text: string) => ['--kubeconfig', `${folderWith({ config: text })}/config`];

function aimedAt(address: string, user = {}, isTrusted = true) {
  return fileWith(
    JSON.stringify({
      'current-context': 'it',
      contexts: [{ name: 'it', context: { cluster: 'it', user: 'it' } }],
      clusters: [{ name: 'it', cluster: { server: address, 'insecure-skip-tls-verify': isTrusted } }],
      users: [{ name: 'it', user }],
    }),
  );
}
const refusing = (status: number, user = {}) => aimedAt(`http://127.0.0.1:${port()}/${status}`, user);
const down = async () => aimedAt(`https://127.0.0.1:${await getPort()}`);
const cluster = async () => (await kube.destination()).url;
const run = (flags: string[]) => ['run', 'simple-dff', ...flags];

test.each<[string, () => string[] | Promise<string[]>, RegExp]>([
  ['a missing kubeconfig', () => run(['--kubeconfig', 'absent']), /kubeconfig: absent: no such file/],
  [
    'a broken one, unquoted',
    () => run(fileWith('a: [\ntoken: secret\n')),
    /^(?!.*secret).*read the kubeconfig/s,
  ],
  ['a failing plugin', () => run(refusing(401, { exec: { command: 'false' } })), /credential plugin failed/],
  ['a cluster that is down', async () => run(await down()), /Cannot reach Kubernetes at https:/],
  ['an unknown certificate', async () => run(aimedAt(await cluster(), {}, false)), /does not trust/],
  ['no CRDs', () => ['results', 'any', ...refusing(404)], /Rollyard is not installed/],
  ['expired credentials', () => run(refusing(401)), /Log in again/],
  [
    'no rights',
    async () => run(aimedAt(await cluster(), { token: await site.kubectl(['create', 'token', 'default']) })),
    /is forbidden.*the chart's `users`/,
  ],
  ['a port in use', () => ['ui', '--port', `${port()}`], /port \d+: address already in use/],
  ['a file for a folder', () => ['init', 'script', 'LICENSE/task'], /LICENSE\/task: not a directory/],
  ['a task.yaml for its folder', () => ['sync', 'tasks/simple-dff/task.yaml'], /is not a folder/],
  ['a name with capitals', () => run(['--name', 'My_Run']), /"My_Run" must be lower-case/],
  ['a folder for a Task', () => ['validate', 'tasks/a/b'], /rollyard sync tasks\/a\/b/],
])('%s is one line on standard error', async (_mistake, args, message) => {
  const { stdout, stderr, exitCode } = await site.cli(await args());
  expect(stderr).toMatch(message);
  expect({ stdout, stderr, exitCode }).toEqual({
    stdout: '',
    stderr: expect.stringMatching(/^rollyard: .*$/),
    exitCode: 1,
  });
});

test("an Eval's name, used again or for a Rollout, is explained", async () => {
  await site.evals.create({ tasks: ['simple-dff'], agent: { none: {} }, suspend: true }, 'taken');
  const again = await site.cli(['eval', 'simple-dff', '--agent', 'none', '--name', 'taken']);
  expect(again.stderr).toMatch(/"taken" is taken. Choose another --name/);
  expect((await site.cli(['logs', 'taken'])).stderr).toMatch(/is an Eval. `rollyard results taken/);
});

test('sync warns of a mistyped Environment', async () => {
  const settings =
    "environment: verlog\nprompt: Go.\ngrader: {name: script, options: {command: 'true', files: []}}";
  expect(await site.cli(['sync', folderWith({ 'a/task.yaml': settings }), '--dry-run'])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/warning: .*task.yaml:1: environment: .*"verlog".*It has: .*verilog/),
  });
});

test('with no kubeconfig it says so', async () => {
  const { stderr } = await site.cli(run([]), { env: { KUBECONFIG: '', HOME: folderWith() } });
  expect(stderr).toMatch(/^rollyard: There is no kubeconfig/);
});

test('a closed pipe ends it in silence', async () => {
  const script = `rollyard hud verilog --print-tasks -n ${site.namespace} | true`;
  expect(await attempt('bash', ['-o', 'pipefail', '-c', script])).toMatchObject({
    exitCode: 141,
    stderr: '',
  });
});

test('Ctrl-C cancels a Rollout that waits, whose name completes', async () => {
  await site.environment('nowhere', { scheduling: { nodeSelector: { absent: 'true' } } });
  const running = site.cli(['run', 'nowhere', '--name', 'interrupted']);
  let said = '';
  running.stderr.on('data', (chunk) => (said += chunk));
  await eventually(() => expect(said).toContain('Unschedulable'));
  running.kill('SIGINT');
  expect(await running).toMatchObject({ exitCode: 130, stdout: '' });
  expect((await site.rollouts.get('interrupted')).spec.cancel).toBe(true);

  const complete = async (...words: string[]) =>
    (await attempt('rollyard', ['complete', '--', '-n', site.namespace, ...words])).stdout;
  // It gives up on an API server that is slow.
  await eventually(async () => {
    expect(await complete('cancel', 'interr')).toBe('interrupted\n:4');
    expect(await complete('run', 'simple-dff-')).toBe('simple-dff-hints\n:4');
  });
  expect(await complete(...(await down()), 'run', '')).toBe(':4');
});

test('version gives what it can', async () => {
  expect((await site.cli(['version'])).stdout).toMatch(/^Client: (.+)\nServer: \1\nKubernetes: v1\./);
  expect(await site.cli(['version', ...(await down())])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/^Client: .*$/),
    stderr: expect.stringContaining('Cannot reach'),
  });
});
