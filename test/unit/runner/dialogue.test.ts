// The model loop and the official clients, against a mock that refuses what the providers refuse.
import type { Server } from 'node:http';
import { afterEach, describe, expect, jest, test } from '@jest/globals';
import * as z from 'zod';
import { agentSchema } from '../../../operator/api/agent.ts';
import { parseTrace } from '../../../operator/api/trace.ts';
import { usageIn } from '../../../operator/client/usage.ts';
import { said } from '../../../operator/models/conversation.ts';
import { connectModel, withoutKey } from '../../../operator/models/provider.ts';
import { Dialogue } from '../../../operator/runner/model/dialogue.ts';
import { pauseMs } from '../../../operator/runner/model/patience.ts';
import { TraceWriter } from '../../../operator/runner/model/trace.ts';
import { GatewayDown } from '../../../operator/tools/tool.ts';
import { API_KEY, baseUrls, providerServer } from '../../support/provider.ts';
import { listening } from '../listening.ts';

/** Longer than any test, so that a busy machine brings on no retry. */
const PATIENCE_MS = 600_000;

const servers: Server[] = [];
afterEach(() => {
  jest.restoreAllMocks();
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

const echo = (text = 'hello') => [['echo', { text }]];
const repeat = (times: number, turn: unknown) => Array.from({ length: times }, () => turn);

/** `cutOffAt` ends the agent's clock when an event of that type is traced, or when the provider gets a request. */
async function converse(
  name: string,
  script: unknown[],
  { cutOffAt, clockMs = 900_000, apiKey = API_KEY, storeFailures = 0, beganLate, ...settings }: any = {},
) {
  const requests: any[] = [];
  const clock = new AbortController();
  // The short question that follows a cut-off times out if the mock will never answer it, and not otherwise.
  const probe = new AbortController();
  jest.spyOn(AbortSignal, 'timeout').mockReturnValue(probe.signal);
  const server = providerServer((body) => {
    requests.push(body);
    if (clock.signal.aborted && body.model === 'silent')
      probe.abort(new DOMException('Late.', 'TimeoutError'));
    if (cutOffAt === 'request') setTimeout(() => clock.abort(), 20);
  });
  servers.push(server);
  const urls = baseUrls(`http://127.0.0.1:${await listening(server)}`);
  const api = name.startsWith('responses') ? ('responses' as const) : undefined;
  const provider = { apiKey, api, baseUrl: name.startsWith('anthropic') ? urls.anthropic : urls.openai };

  const [pieces, blobs] = [[] as string[], new Set<string>()];
  const store: any = {
    upload: async (_owner, digest) => blobs.add(digest),
    async addToTrace(_owner, piece, lines) {
      if (storeFailures-- > 0) throw new Error('Down.');
      pieces[piece] = lines;
    },
  };
  const writer = new TraceWriter(store, {} as any, (text) => withoutKey(text, provider));
  const trace = {
    attach: (content) => writer.attach(content),
    add(event) {
      writer.add(event);
      if (event.type === cutOffAt) clock.abort();
    },
  };

  let outages = 1;
  const tool = (toolName: string, input, run) => ({
    name: toolName,
    description: 'A tool.',
    input: z.object(input),
    run,
  });
  const tools = [
    tool('echo', { text: z.string() }, async ({ text }) => said(text)),
    tool('look', {}, async () => [{ type: 'image', png: `iVBORw0KGgo${requests.length}` }]),
    tool('flaky', {}, async () => (outages-- > 0 ? Promise.reject(new GatewayDown('Down.')) : said('up'))),
  ];
  const agent = agentSchema.parse({ model: { name, extra: { script }, ...settings } }).model!;
  const model = connectModel(name, provider, PATIENCE_MS);
  const { stop, usage, fault } = await new Dialogue({
    agent,
    model,
    tools,
    trace,
    signal: clock.signal,
    clockMs,
    beganLate,
  }).run('Do it.');
  await writer.close(PATIENCE_MS);
  return {
    ending: fault?.reason ?? stop,
    usage,
    requests,
    blobs,
    lines: pieces.join(''),
    events: parseTrace(pieces.join('')) as any[],
  };
}

describe.each(['anthropic', 'openai', 'responses'])('%s', (provider) => {
  test.each<[string, string, unknown[], object, string, number]>([
    ['works until it is done', 'go', [echo(), [...echo(), ...echo()]], {}, 'Done', 3],
    ['through errors', '500.go', [echo()], {}, 'Done', 2],
    ["and the gateway's outage", 'go', [[['flaky', {}]]], {}, 'Done', 2],
    ['stops at its steps', 'go', repeat(9, echo()), { maxSteps: 4 }, 'StepLimit', 4],
    ['or its tokens', 'go', repeat(9, echo()), { maxTokens: 200 }, 'TokenLimit', 2],
    ['or a full context', 'small', repeat(2, echo('x'.repeat(12_000))), {}, 'ContextFull', 1],
    ['is graded if it refuses', 'refuse', [], {}, 'Refused', 1],
    ['or uses up its clock', 'go', [echo()], { cutOffAt: 'result' }, 'CutOff', 1],
    ['even after a blip', '500.go', [echo()], { cutOffAt: 'result' }, 'CutOff', 1],
    [
      'but not after a long outage',
      '500.go',
      [echo()],
      { cutOffAt: 'result', clockMs: 5_000 },
      'ModelUnavailable',
      1,
    ],
    ['nor during one', '503', [], { cutOffAt: 'retry' }, 'ModelUnavailable', 0],
    ['nor in silence', 'silent', [], { cutOffAt: 'request', clockMs: 10 }, 'ModelUnavailable', 0],
    [
      'though a model that rambles is graded',
      'rambling',
      [],
      { cutOffAt: 'request', clockMs: 10 },
      'CutOff',
      0,
    ],
    [
      'and one that was begun late is not',
      'go',
      [echo()],
      { cutOffAt: 'result', beganLate: true },
      'RunnerLost',
      1,
    ],
    ['goes on after an aborted reply', 'abort.go', [], {}, 'Done', 1],
    ['or an image that it cannot see', 'blind', [[['look', {}]]], {}, 'Done', 2],
    ['fails when its retries run out', '529', [], { maxRetries: 1 }, 'ModelUnavailable', 0],
    ['and at once for an unknown model', '404', [], {}, 'ModelRejected', 0],
  ])('%s', async (_name, model, script, settings, ending, steps) => {
    const result = await converse(`${provider}/${model}`, script, settings);
    expect([result.ending, result.usage]).toEqual([
      ending,
      { steps, inputTokens: 100 * steps, cachedTokens: 20 * steps, outputTokens: 5 * steps },
    ]);
    expect(usageIn(result.events)).toEqual(result.usage);
  });

  test('a malformed call goes back to the model as an error', async () => {
    const { ending, events } = await converse(`${provider}/go`, [
      [
        ['no.such', {}],
        ['echo', { text: 1 }],
        ['echo', '{"text": '],
      ],
    ]);
    expect(ending).toBe('Done');
    expect(events.filter(({ type }) => type === 'result').map(({ isError }) => isError)).toEqual([
      true,
      true,
      true,
    ]);
  });

  test('one reply cannot make the runner hold much', async () => {
    const { ending, events, requests } = await converse(`${provider}/go`, [repeat(400, ['look', {}])]);
    expect([ending, events.filter(({ type }) => type === 'result').length]).toEqual(['Done', 32]);
    expect(JSON.stringify(requests[1]).match(/iVBOR/g)).toHaveLength(8);
  });

  test('old screenshots are trimmed in batches, and all are stored', async () => {
    const { ending, requests, blobs } = await converse(`${provider}/go`, repeat(10, [['look', {}]]));
    expect(ending).toBe('Done');
    expect(requests.map((body) => JSON.stringify(body).split('iVBOR').length - 1)).toEqual([
      0, 1, 2, 3, 4, 5, 6, 7, 8, 3, 4,
    ]);
    expect(blobs.size).toBeGreaterThan(1);
  });

  test('its settings are sent and recorded, in a trace that outlasts an outage of the store', async () => {
    const settings = { system: 'Be brief.', temperature: 0.5 };
    const { requests, events } = await converse(`${provider}/go`, [echo()], {
      ...settings,
      storeFailures: 2,
    });
    expect(requests[0]).toMatchObject({ temperature: 0.5, script: [echo()] });
    expect(requests[0].system ?? requests[0].instructions ?? requests[0].messages[0].content).toBe(
      'Be brief.',
    );
    expect(requests[0].cache_control).toEqual(provider === 'anthropic' ? { type: 'ephemeral' } : undefined);
    expect(events.map(({ type }) => type)).toEqual(['start', 'user', 'reply', 'result', 'reply', 'end']);
    expect(events[0].agent).toMatchObject(settings);
  });

  test('no key is in the trace, even if the provider or the model says it', async () => {
    expect((await converse(`${provider}/go`, [echo(API_KEY)])).lines).not.toContain(API_KEY);
    const { lines } = await converse(`${provider}/go`, [], { apiKey: 'wrong-key-0123' });
    expect(lines).toContain('Incorrect API key provided: [key]');
  });
});

test.each([
  ['server_error', 'Done', 2],
  ['invalid_prompt', 'ModelRejected', 1],
])('a Responses reply that has failed with %s ends in %s', async (code, ending, requests) => {
  const result = await converse(`responses/failed:${code}.go`, []);
  expect([result.ending, result.requests.length]).toEqual([ending, requests]);
});

test('a pause doubles up to a limit, and honours Retry-After', async () => {
  expect([0, 1, 2, 20].map((failures) => pauseMs(failures, undefined, 0))).toEqual([500, 1000, 2000, 30_000]);
  expect(pauseMs(0, 90_000, 1)).toBe(90_125);
  const { events } = await converse('openai/429.go', []);
  expect(events.find(({ type }) => type === 'retry').ms).toBeGreaterThanOrEqual(1000);
});
