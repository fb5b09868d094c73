import { buffer } from 'node:stream/consumers';
import { TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { open } from '../../operator/api/http.ts';
import { site, type Site } from './site.ts';

export const BASE = `/v1/namespaces/${site.namespace}`;

interface Options {
  body?: unknown;
  /** By default, a user's. */
  token?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  where?: Site;
}

/** Resolves with the gateway's answer, unread. Without a method, a request with a body is a POST. */
export async function request(target: string, { body, token, headers, signal, where = site }: Options = {}) {
  const [path, method = body === undefined ? 'GET' : 'POST'] = target.split(' ').toReversed();
  const destination = await where.route();
  const call = {
    method,
    path:
      path!.startsWith('/v1') || path!.startsWith('/ui') ? path! : `/v1/namespaces/${where.namespace}${path}`,
    headers: { [TOKEN_HEADER]: token ?? destination.token, ...headers },
    timeoutMs: 0,
    signal,
  };
  return new Promise<any>((resolve, reject) =>
    open(destination, call)
      .on('response', resolve)
      .on('upgrade', (response, socket) => {
        socket.destroy();
        resolve(response);
      })
      .on('error', reject)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body)),
  );
}

export async function call(target: string, options?: Options) {
  const response = await request(target, options);
  const bytes = await buffer(response);
  const isJson = /^application\/json\b/.test(response.headers['content-type'] ?? '');
  return { status: response.statusCode, body: isJson ? JSON.parse(String(bytes)) : bytes };
}
