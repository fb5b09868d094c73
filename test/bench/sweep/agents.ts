import { equal, ok } from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import ssh2 from 'ssh2';
import { KiB, MiB } from '../../../operator/api/limits.ts';
import { runInWorkspace } from '../../../operator/tools/ssh/connection.ts';
import { BASE } from '../../support/api.ts';
import { HudClient } from '../../support/hud.ts';
import { site } from '../../support/site.ts';
import { holdCli } from '../../support/ssh.ts';
import { rollyard, type Trial } from './trial.ts';

async function mcpSession(way: string, transport: Transport, { size, time }: Trial) {
  const client = new Client({ name: 'sweep', version: '1' });
  const use = (name: string, input = {}) =>
    time(`${way}: ${name}`, async () => {
      const { isError, content } = await client.callTool({ name, arguments: input });
      ok(!isError, JSON.stringify(content));
    });
  await time(`${way}: connect`, () => client.connect(transport));
  await time(`${way}: list the tools`, () => client.listTools());
  await use('write_file', { path: 'a.txt', content: `${'x'.repeat(KiB - 1)}\n`.repeat(size) });
  await use('read_file', { path: 'a.txt' });
  await use('shell', { command: 'cat a.txt' });
  await use('submit');
  await client.close();
}

export async function mcp(trial: Trial) {
  const args = ['-n', site.namespace, 'mcp', await rollyard('start', 'simple-dff')];
  const env = process.env as Record<string, string>;
  await mcpSession('mcp', new StdioClientTransport({ command: 'rollyard', args, env }), trial);

  const ui = await holdCli(site, ['ui', '--no-open', '-o', 'json']);
  try {
    const { api, token } = JSON.parse(ui.line);
    const url = new URL(`${BASE}/rollouts/${await rollyard('start', 'simple-dff')}/mcp`, api);
    const requestInit = { headers: { authorization: `Bearer ${token}` } };
    await mcpSession('POST /mcp', new StreamableHTTPClientTransport(url, { requestInit }), trial);
  } finally {
    ui.stop();
  }
}

export async function hud({ size, time }: Trial) {
  const server = await time('hud', () => holdCli(site, ['hud', 'verilog', '--port', '0']));
  try {
    const client = new HudClient(server.port);
    await time('hello', () => client.hello());
    await time('tasks.list', () => client.call('tasks.list'));
    await time('tasks.start', () => client.start('simple-dff'));
    const shell = new ssh2.Client().on('error', () => {});
    await time('a tunnel and a login', async () => {
      const { user: username, client_key: privateKey } = client.binding('ssh/2').params;
      await once(shell.connect({ sock: await client.tunnel('ssh/2'), username, privateKey }), 'ready');
    });
    const input = Readable.from([randomBytes(size * MiB)]);
    await time('as the input of a command', () => runInWorkspace(shell, 'cat >/dev/null', 'cat', input));
    equal((await time('tasks.grade', () => client.grade())).score, 0);
    await client.leave();
  } finally {
    server.stop();
  }
}
