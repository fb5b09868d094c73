import { Duplex, PassThrough } from 'node:stream';
import { afterEach, expect, jest, test } from '@jest/globals';
import * as z from 'zod';
import { SEVERED } from '../../../operator/api/gateway.ts';
import { HttpError } from '../../../operator/api/http.ts';
import { Link } from '../../../operator/tools/link.ts';
import { GatewayDown } from '../../../operator/tools/tool.ts';
import { callTool, describeTool, toolboxFor } from '../../../operator/tools/toolbox.ts';

const { signal } = new AbortController();
const ALL = { ssh: 'ssh://', cdp: 'ws://', rfb: 'vnc://' };
const CALLS = [
  ['shell', '{"command":"true"}', 'cdp'],
  ['browser_snapshot', '', 'cdp'],
  ['screenshot', '{}', 'rfb'],
] as const;

afterEach(() => void jest.useRealTimers());

function toolsOf(endpoints: object, browser: 'cdp' | 'rfb', tunnel?: () => Promise<unknown>) {
  return toolboxFor({ metadata: {}, status: { endpoints } } as any, { tunnel } as any, browser).tools;
}

const failure = (text: string) => ({
  isError: true,
  content: [{ type: 'text', text: expect.stringContaining(text) }],
});

test.each<[object, 'cdp' | 'rfb', string]>([
  [{ ssh: 'x' }, 'cdp', 'shell read_file write_file edit_file'],
  [{ cdp: 'x', rfb: 'x' }, 'cdp', 'browser_snapshot browser_click browser_type browser_keys'],
  [{ cdp: 'x', rfb: 'x' }, 'rfb', 'screenshot mouse keyboard'],
  [{ rfb: 'x' }, 'cdp', 'screenshot mouse keyboard'],
])('%j, preferring %s', (endpoints, browser, names) => {
  expect(toolsOf(endpoints, browser).map(({ name }) => name)).toEqual(names.split(' '));
});

test('every schema is a plain object whose fields are described', () => {
  for (const { inputSchema } of [...toolsOf(ALL, 'cdp'), ...toolsOf(ALL, 'rfb')].map(describeTool)) {
    expect(inputSchema.type).toBe('object');
    expect(JSON.stringify(inputSchema)).not.toMatch(/\$schema|\$ref|anyOf|oneOf|allOf/);
    for (const field of Object.values(inputSchema.properties as object))
      expect(field.description).toBeTruthy();
  }
});

test.each([
  ['bash', '{}', 'Use shell, read_file'],
  ['shell', '{"command":', 'not valid JSON'],
  ['shell', '{"cmd":"ls"}', 'at command'],
  ['shell', 'null', 'expected object'],
  ['read_file', '{"path":"a\\u0000"}', 'NUL'],
  ['browser_click', '{"ref":"e1 >> body"}', 'at ref'],
  ['browser_keys', '{"keys":["Left"]}', 'ArrowLeft'],
  ['\0\ud800', '{}', '"\uFFFD\uFFFD"'],
])('a call of %j with %s is explained', async (name, input, text) => {
  expect(await callTool(toolsOf(ALL, 'cdp'), name, input, signal)).toEqual(failure(text));
});

test.each(CALLS)('%s tells an absent gateway from one that refuses', async (name, input, browser) => {
  const meeting = (error: Error) =>
    callTool(
      toolsOf(ALL, browser, () => Promise.reject(error)),
      name,
      input,
      signal,
    );
  await expect(meeting(new Error('ECONNREFUSED'))).rejects.toThrow(GatewayDown);
  for (const status of [401, 429, 500, 503])
    await expect(meeting(new HttpError(status, 'Not now.'))).rejects.toThrow(GatewayDown);
  expect(await meeting(new HttpError(502, 'No answer.'))).toEqual(failure('No answer.'));
});

/** A pod that sends this, and then hangs up unless it is nothing. */
function pod(reply?: string) {
  const tunnel = new Duplex({ read() {}, write: (_chunk, _encoding, done) => done() });
  if (reply) for (const chunk of [reply, null]) tunnel.push(chunk);
  return tunnel;
}

test.each(CALLS)('%s blames the pod for silence, or for a 503 of its own', async (name, input, browser) => {
  for (const reply of [undefined, 'HTTP/1.1 503 Down\r\nContent-Length: 0\r\n\r\n']) {
    jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] });
    const tunnels: Duplex[] = [];
    const dialled = Promise.withResolvers<void>();
    const tools = toolsOf(ALL, browser, async () => {
      dialled.resolve();
      return tunnels[tunnels.push(pod(reply)) - 1];
    });
    let isOver = false;
    const result = callTool(tools, name, input, signal).finally(() => (isOver = true));
    // Loading a tool's library takes real time, which the fake clock must not outrun.
    await dialled.promise;
    while (!isOver) await jest.advanceTimersByTimeAsync(1_000);
    expect((await result).isError).toBe(true);
    expect(new Set(tunnels.map(({ destroyed }) => destroyed))).toEqual(new Set([true]));
  }
});

test('a link is reused, replaced after a flood, and not opened again once closed', async () => {
  const link = new Link(
    async () => new PassThrough(),
    async (line) => {
      const tunnel = await line.dial();
      line.watch(tunnel, 100);
      return tunnel;
    },
  );
  const current = () => link.use(signal, 60_000, async (tunnel) => tunnel);
  const first = await current();
  expect(await current()).toBe(first);
  const flood = link.use(
    signal,
    60_000,
    (tunnel) => new Promise(() => setImmediate(() => tunnel.write(Buffer.alloc(101)))),
  );
  await expect(flood).rejects.toThrow('too much');
  const second = await current();
  expect([first.destroyed, second.destroyed]).toEqual([true, false]);
  link.close();
  await expect(current()).rejects.toThrow('closed');
  expect(second.destroyed).toBe(true);
});

test('a gateway that is lost under a call is a fault, and one lost between calls is not', async () => {
  const link = new Link(
    async () => new PassThrough(),
    (line) => line.dial(),
  );
  const run = (work) => {
    const tool: any = { name: 'tool', input: z.object({}), run: () => link.use(signal, 60_000, work) };
    return callTool([tool], 'tool', '', signal);
  };
  const cut = run((tunnel) => new Promise(() => setImmediate(() => tunnel.emit(SEVERED))));
  await expect(cut).rejects.toMatchObject({ reason: 'GatewayUnavailable' });
  (await link.use(signal, 60_000, async (tunnel) => tunnel)).emit(SEVERED);
  expect(await run(async () => [])).toEqual({ content: [], isError: false });
});
