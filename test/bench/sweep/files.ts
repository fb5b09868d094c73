import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket, type ClientOptions } from 'ws';
import { TOKEN_HEADER } from '../../../operator/api/gateway.ts';
import { KiB, MiB } from '../../../operator/api/limits.ts';
import { BASE } from '../../support/api.ts';
import { site } from '../../support/site.ts';
import { http, rollyard, type Trial } from './trial.ts';

/** As a page that takes no time to draw, until the shell ends. */
async function typeInTerminal(name: string, keys: string) {
  const { url, options, token } = await site.route();
  const socket = new WebSocket(`${url}${BASE}/rollouts/${name}/terminal`, {
    ...(options as ClientOptions),
    headers: { ...(options?.headers as object), [TOKEN_HEADER]: token },
  });
  socket.on('open', () => socket.send(Buffer.from(keys)));
  socket.on('message', (output: Buffer) => socket.send(JSON.stringify({ drawn: output.length })));
  const [code, reason] = await once(socket, 'close');
  if (code !== 1000) throw new Error(`The terminal closed with ${code}: ${reason}`);
}

export async function largeFile({ size, folder, time }: Trial) {
  const [task, content] = [join(folder, 'sweep'), randomBytes(size * MiB)];
  await time('init', () => rollyard('init', 'verilog', task));
  writeFileSync(join(task, 'visible/data.bin'), content);
  await time('sync', () => rollyard('sync', task));
  await time('sync, unchanged', () => rollyard('sync', task));
  await site.kubectl(['label', 'rytask', 'sweep', 'made-by=test']);
  const name = await time('start, cold', () => rollyard('start', 'sweep'));
  await time('PUT /files', () => http(`PUT /rollouts/${name}/files?path=copy.bin`, content));
  await time('GET /files', () => http(`/rollouts/${name}/files?path=copy.bin`));
  await time('POST /exec, as output', () => http(`/rollouts/${name}/exec`, { command: 'base64 copy.bin' }));
  await time('POST /act, as output', () =>
    http(`/rollouts/${name}/act`, { tool: 'shell', input: { command: 'base64 copy.bin' } }),
  );
  await time('ssh, as input', () => site.cli(['ssh', name, '--', 'cat >/dev/null'], { input: content }));
  await time('the terminal, as output', () => typeInTerminal(name, `head -c ${size}M /dev/zero; exit\n`));
  await time('cancel', () => rollyard('cancel', name));
}

export async function submission({ size, folder, time }: Trial) {
  mkdirSync(join(folder, 'sources'));
  for (let number = 0; number < size; number++)
    writeFileSync(
      join(folder, `sources/part_${number}.sv`),
      `// ${'x'.repeat(4 * KiB)}\nmodule part_${number}; endmodule\n`,
    );
  const graded = await time('run --files, cold', () =>
    rollyard('run', 'simple-dff', '--files', folder, '-o', 'json'),
  );
  const { metadata, status } = JSON.parse(graded);
  const stored = `/rollouts/${metadata.uid}/submissions/${status.artifacts.submission}`;
  await time('GET a submission', () => http(stored));
  await time('GET one of its files', () => http(`${stored}/content?path=sources/part_0.sv`));
  await time('GET it as a blob', () => http(stored.replace('submissions', 'blobs')));
  await time('logs', () => rollyard('logs', metadata.name));
  await time('export', () => rollyard('export', metadata.name, join(folder, 'export')));
  await time('regrade, cold', () => rollyard('regrade', metadata.name));
  const name = await rollyard('start', 'simple-dff');
  await rollyard('ssh', name, '--', `for n in $(seq ${size}); do printf '// %4096s' > sources/$n.sv; done`);
  await time('submit', () => rollyard('submit', name));
}
