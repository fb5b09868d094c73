import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { GATEWAY_PORTS } from '../../operator/api/gateway.ts';

/** All that the controller needs of a gateway: somewhere to keep an Eval's ledger. */
export function startStore() {
  const blobs = new Map<string | undefined, Buffer>();
  const traffic = { downloads: 0 };
  createServer((request, response) => {
    void buffer(request).then((body) => {
      if (request.method === 'PUT') blobs.set(request.url, body);
      else traffic.downloads++;
      response.end(request.method === 'PUT' ? '{}' : blobs.get(request.url));
    });
  }).listen(GATEWAY_PORTS.http, '0.0.0.0');
  return traffic;
}
