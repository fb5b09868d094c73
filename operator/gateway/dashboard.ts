// The dashboard's own files. They hold no data, so they need no credential.
import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyInstance } from 'fastify';
import { digestOf } from '../api/digest.ts';
import { DASHBOARD_PATH } from '../api/gateway.ts';
import { HttpError } from '../api/http.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
  '.woff2': 'font/woff2',
};

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'font', 'connect'].map((kind) => `${kind}-src 'self'`),
  // Screenshots, and noVNC's cursor.
  "img-src 'self' data:",
  ...['base-uri', 'form-action', 'frame-ancestors', 'trusted-types'].map((name) => `${name} 'none'`),
  // With no trusted types either, the browser refuses to turn any string into markup.
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  'content-security-policy': POLICY.join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
  vary: 'accept-encoding',
};

interface Asset {
  headers: Record<string, string | undefined>;
  plain: Buffer;
  /** The API server's proxy reads HTML on its way, and knows no newer encoding. */
  gzipped: Buffer;
}

async function load(folder: string): Promise<Map<string, Asset>> {
  const assets = (await readdir(folder)).map(async (name): Promise<[string, Asset]> => {
    const plain = await readFile(join(folder, name));
    const own = { 'content-type': CONTENT_TYPES[extname(name)], etag: `W/"${digestOf(plain)}"` };
    return [name, { headers: { ...HEADERS, ...own }, plain, gzipped: await promisify(gzip)(plain) }];
  });
  return new Map(await Promise.all(assets));
}

export function serveDashboard(app: FastifyInstance, folder = join(import.meta.dirname, 'ui')): void {
  let assets: Promise<Map<string, Asset>> | undefined;

  // Relative, since a proxy may serve the gateway below a path.
  for (const path of ['/', DASHBOARD_PATH.slice(0, -1)])
    app.get(path, (_request, reply) => reply.redirect(`.${DASHBOARD_PATH}`));

  app.get<{ Params: { '*': string } }>(`${DASHBOARD_PATH}*`, async ({ params, headers }, reply) => {
    const asset = (await (assets ??= load(folder))).get(params['*'] || 'index.html');
    if (!asset) throw new HttpError(404, 'The dashboard has no such file.');
    reply.headers(asset.headers);
    if (headers['if-none-match'] === asset.headers.etag) return reply.code(304).send();
    if (!headers['accept-encoding']?.includes('gzip')) return reply.send(asset.plain);
    return reply.header('content-encoding', 'gzip').send(asset.gzipped);
  });
}
