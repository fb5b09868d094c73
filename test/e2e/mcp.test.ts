// MCP, with the official client.
import { expect, test } from '@jest/globals';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { cdpUrl, closeAfterTest, startBrowser, TOKEN } from '../support/browser.ts';
import { RIGHT_DFF } from '../support/rollouts.ts';
import { site } from '../support/site.ts';

const REVISIONS = [{ mode: 'legacy' }, { mode: { pin: '2026-07-28' } }];

async function connect(transport, versionNegotiation) {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation });
  await client.connect(transport);
  closeAfterTest(() => client.close());
  return { client, use: (name: string, input = {}) => client.callTool({ name, arguments: input }) };
}

test('over stdio, one client does the work, and another submits it', async () => {
  const rollout = await site.start();
  const args = ['-n', site.namespace, 'mcp', rollout.metadata.name];
  const stdio = (revision) =>
    connect(new StdioClientTransport({ command: 'rollyard', args, env: process.env as any }), revision);

  const { client, use } = await stdio(REVISIONS[0]);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual([
    'read_task',
    'shell',
    'read_file',
    'write_file',
    'edit_file',
    'submit',
  ]);
  const prompt = { type: 'text', text: rollout.status.prompt };
  expect((await client.getPrompt({ name: 'task' })).messages).toEqual([{ role: 'user', content: prompt }]);
  expect((await use('read_task')).content).toEqual([prompt]);
  expect(await use('shell', { cmd: 'ls' })).toMatchObject({ isError: true });
  await use('write_file', { path: 'sources/dff.sv', content: RIGHT_DFF });
  await client.close();

  const second = await stdio(REVISIONS[1]);
  expect((await second.use('submit', { answer: 'Done.' })).content).toEqual([
    { type: 'text', text: 'Submitted.' },
  ]);
  expect(await site.finished(rollout)).toMatchObject({ spec: { answer: 'Done.' }, status: { reward: 1 } });
  expect(await second.use('shell', { command: 'true' })).toMatchObject({ isError: true });
});

test("over HTTP, the Rollout's own token plays a game", async () => {
  const rollout = await startBrowser('2048-near-win');
  const url = new URL(cdpUrl(rollout).replace(/cdp\?.*/, 'mcp'));
  const requestInit = { headers: { authorization: `Bearer ${TOKEN}` } };
  const [older, newer] = await Promise.all(
    REVISIONS.map((revision) => connect(new StreamableHTTPClientTransport(url, { requestInit }), revision)),
  );
  expect((await older!.use('screenshot')).content).toMatchObject([{ type: 'image', mimeType: 'image/png' }]);
  await newer!.use('browser_keys', { keys: ['ArrowLeft'] });
  expect(await older!.use('submit')).toMatchObject({ isError: false });
  expect((await site.finished(rollout)).status.reward).toBe(1);
});
