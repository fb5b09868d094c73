import { buffer } from 'node:stream/consumers';
import { TOKEN_HEADER } from '../../operator/api/gateway.ts';
import { open } from '../../operator/api/http.ts';
import { throughApiServer } from '../../operator/client/route.ts';
import { kube, site } from './site.ts';

const route = throughApiServer(kube, site.namespace);
export const BASE = `/v1/namespaces/${site.namespace}`;

interface Options {
  body?: unknown;
  /** By default, a user's. */
  token?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** Resolves with the gateway's answer, unread. Without a method, a request with a body is a POST. */
export async function request(target: string, { body, token, headers, signal }: Options = {}) {
  const [path, method = body === undefined ? 'GET' : 'POST'] = target.split(' ').toReversed();
  const destination = await route();
  const call = {
    method,
    path: path!.startsWith('/v1') || path!.startsWith('/ui') ? path! : BASE + path,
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
  const isJson = response.headers['content-type']?.startsWith('application/json');
  return { status: response.statusCode, body: isJson ? JSON.parse(String(bytes)) : bytes };
}
