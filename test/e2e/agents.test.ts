// Model and container agents on real pods. The provider is a mock, in a pod of its own.
import { readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { fetchRows } from '../../operator/client/evals.ts';
import { PODS } from '../../operator/kube/resources.ts';
import { eventually, SHORT_CLOCK_SECONDS } from '../support/eventually.ts';
import { signalContainer } from '../support/node.ts';
import { images, startProvider, stopProvider } from '../support/provider-pod.ts';
import { API_KEY } from '../support/provider.ts';
import { artifact, RIGHT_DFF } from '../support/rollouts.ts';
import { asleep, scripted, sleep, traceOf, writeDff } from '../support/scripted.ts';
import { kube, site } from '../support/site.ts';

const SECRETS = ['agent-anthropic', 'agent-openai'];
let urls: Record<string, string>;
beforeAll(async () => {
  urls = await startProvider(site);
  await site.kubectl(['delete', 'secret', ...SECRETS, '--ignore-not-found']);
  for (const [provider, url] of Object.entries(urls))
    await site.kubectl([
      'create',
      'secret',
      'generic',
      `agent-${provider}`,
      `--from-literal=apiKey=${API_KEY}`,
      `--from-literal=baseUrl=${url}`,
    ]);
});
afterEach(() => site.tidy());
afterAll(() => Promise.all([stopProvider(site), site.kubectl(['delete', 'secret', ...SECRETS])]));

const running = (script: string, changes = {}) => ({
  container: { image: images().verilog, command: ['bash', '-c', script], ...changes },
});

describe('a model solves', () => {
  const solver = readFileSync('tasks/medsec-pathology-forms/solution/solve.py', 'utf8');
  const SOLUTIONS: Record<string, { task: string; calls: [string, object][]; settings?: object }> = {
    'a Verilog task': {
      task: 'simple-dff',
      calls: [writeDff, ['shell', { command: 'iverilog -g2012 sources/dff.sv' }]],
    },
    'an office task': {
      task: 'medsec-pathology-forms',
      calls: [
        ['write_file', { path: 's.py', content: solver }],
        ['shell', { command: 'python3 s.py' }],
      ],
    },
    'a browser task over cdp': {
      task: '2048-near-win',
      calls: [
        ['browser_snapshot', {}],
        ['browser_keys', { keys: ['ArrowLeft'] }],
      ],
    },
    'a browser task over rfb': {
      task: '2048-near-win',
      calls: [
        ['screenshot', {}],
        ['keyboard', { keys: ['ArrowLeft'] }],
      ],
      settings: { browser: 'rfb' },
    },
  };

  // An API sees only whether a tool gives text or pictures, so each gets one task of either sort.
  test.each([
    ['a Verilog task', 'anthropic', 'messages'],
    ['an office task', 'openai', 'chat'],
    ['a browser task over cdp', 'openai', 'responses'],
    ['a browser task over rfb', 'anthropic', 'messages'],
    ['a browser task over rfb', 'openai', 'chat'],
    ['a browser task over rfb', 'openai', 'responses'],
  ])('%s at %s, by its %s API', async (name, provider, api) => {
    const { task, calls, settings = {} } = SOLUTIONS[name]!;
    const rollout = await site.run({
      task,
      judge: 'none',
      agent: scripted(`${provider}/go`, calls, { api, ...settings }),
    });
    expect(rollout.status).toMatchObject({
      reason: 'Submitted',
      reward: 1,
      agent: { stop: 'Done', usage: { steps: 3, inputTokens: 300 } },
    });

    const trace = await traceOf(rollout);
    const results = trace.filter(({ type }) => type === 'result');
    expect(results.map(({ isError }) => isError)).toEqual([false, false]);
    expect(trace[1]).toMatchObject({ type: 'user', text: rollout.status.prompt });
    const screenshots = results.flatMap(({ content }) => content.filter(({ type }) => type === 'image'));
    expect(screenshots).toHaveLength('browser' in settings ? 2 : 0);
    for (const { digest } of screenshots)
      expect(await text(await artifact(rollout, digest))).toMatch(/^.PNG/);
  });
});

describe("a model's Rollout", () => {
  test.each([
    ['anthropic/529', 'ModelUnavailable'],
    ['openai/404', 'ModelRejected'],
    ['unheard-of/go', 'ModelNotConfigured'],
  ])('with %s fails as %s', async (name, reason) => {
    const { status } = await site.run({ agent: scripted(name, [], { maxRetries: 1 }) });
    expect([status.phase, status.reason, status.reward]).toEqual(['Failed', reason, undefined]);
  });

  test('is graded even if the model wrecks its shell', async () => {
    const wreck: [string, object] = ['shell', { command: 'kill -KILL -1' }];
    const { status } = await site.run({ agent: scripted('openai/go', [wreck, wreck]) });
    expect(status).toMatchObject({ reason: 'Submitted', reward: 0 });
  });

  test('has its tokens counted even if its container dies under it', async () => {
    const evaluation = await site.evals.create({
      tasks: ['simple-dff'],
      agent: scripted('openai/go', [writeDff, sleep]),
    });
    const created = await eventually(async () => {
      const made = await site.rolloutsOf(evaluation);
      expect(made).toHaveLength(1);
      return made[0]!;
    });
    const rollout = await site.rollouts.started(created);
    await asleep(rollout);
    await signalContainer(await site.pod(rollout), 'env');
    const [row] = await fetchRows(await site.evals.finished(evaluation), site.gateway);
    expect(row).toMatchObject({ reason: 'EnvironmentDied', reward: 0, tries: 1 });
    expect(row!.usage.inputTokens).toBeGreaterThanOrEqual(200);
  });

  test("may name no Secret but an agent's", async () => {
    await expect(site.run({ agent: scripted('openai/go', [], { secret: 'rollyard-keys' }) })).rejects.toThrow(
      /secret.*should match '\^agent-/,
    );
  });
});

describe('a container agent', () => {
  const agentPods = async () =>
    (await kube.list(PODS, { namespace: site.namespace, labelSelector: 'rollyard.dev/agent-of' })).items;

  /** The example, in an image that is here already and has its two programs. */
  function example(changes = {}) {
    const { spec } = parse(readFileSync('examples/container-agent/eval.yaml', 'utf8'));
    const { hostname, port } = new URL(urls.openai!);
    const answer = `\`\`\`bash\necho '${RIGHT_DFF}' > sources/dff.sv\n\`\`\``;
    Object.assign(spec.agent.container, {
      image: images().verilog,
      command: ['python3', '-c', readFileSync('examples/container-agent/agent.py', 'utf8')],
      env: [
        { name: 'BASE_URL', value: urls.openai },
        { name: 'MODEL', value: `say:${Buffer.from(answer).toString('hex')}` },
      ],
      egress: [{ cidr: `${hostname}/32`, ports: [Number(port)] }],
      ...changes,
    });
    return spec;
  }

  test('such as the example solves a Task, and leaves no pod', async () => {
    const { status } = await site.evals.finished(await site.evals.create(example()));
    expect(status).toMatchObject({ graded: 2, failed: 0, meanReward: 1 });
    await eventually(async () => expect(await agentPods()).toEqual([]));
  });

  test('such as the example fails when the server breaks its reply off', async () => {
    const env = [
      { name: 'BASE_URL', value: urls.openai },
      { name: 'MODEL', value: 'abort' },
    ];
    const { status } = await site.run({ agent: example({ env }).agent });
    expect(status).toMatchObject({ phase: 'Failed', reason: 'AgentError', agent: { exitCode: 75 } });
  });

  test('waits for a quota that has room for just one pair of pods', async () => {
    await site.quota({ pods: 3 });
    const { status } = await site.evals.finished(await site.evals.create({ ...example(), attempts: 3 }));
    expect(status).toMatchObject({ graded: 3, retried: 0, meanReward: 1 });
  });

  test('gets its prompt as text, no identity, and no network but what it is given', async () => {
    await site.task('tricky', { prompt: 'Say $(apiKey) and $$.' });
    const script = `printenv ROLLYARD_PROMPT; ls /var/run/secrets/kubernetes.io; timeout 1 bash -c '</dev/tcp/${new URL(urls.openai!).host.replace(':', '/')}' && exit 2; exit 3`;
    const rollout = await site.run({ task: 'tricky', agent: running(script, { secrets: ['agent-openai'] }) });
    expect(rollout.status).toMatchObject({ reward: 0, agent: { exitCode: 3 } });
    const log = await site.kubectl(['logs', '-l', `rollyard.dev/agent-of=${rollout.metadata.name}`]);
    expect(log).toContain('Say $(apiKey) and $$.');
    expect(log).toContain('No such file');
  });

  test.each<[string, object, object]>([
    [
      'fails if it cannot start',
      { command: ['nonesuch'] },
      { reason: 'InvalidAgent', message: expect.stringContaining('nonesuch') },
    ],
    [
      'or its Secret is missing',
      { secrets: ['agent-absent'] },
      { reason: 'InvalidAgent', message: expect.stringContaining('agent-absent') },
    ],
  ])('%s', async (_name, changes, status) => {
    expect((await site.run({ agent: running('sleep 100', changes) })).status).toMatchObject(status as any);
  });
});

test('a model and a container are each graded as they stand when the clock runs out', async () => {
  const agents = [scripted('openai/go', [writeDff, sleep]), running('sleep 100')];
  const finished = await Promise.all(
    agents.map((agent) => site.run({ timeoutSeconds: SHORT_CLOCK_SECONDS, agent })),
  );
  expect(finished.map(({ status }) => status)).toMatchObject([
    { reason: 'TimedOut', reward: 1, agent: { stop: 'CutOff', usage: { steps: 2 } } },
    { reason: 'TimedOut', reward: 0 },
  ]);
});
