import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterEach, expect, jest, test } from '@jest/globals';
import { isBlocked } from '../../../graders/sidecar/network.ts';
import { sidecarServer } from '../../../graders/sidecar/server.ts';
import { TOKEN_HEADER } from '../../../operator/api/gateway.ts';
import { send, sendJson } from '../../../operator/api/http.ts';

const servers: any[] = [];
afterEach(() => servers.splice(0).forEach((server) => server.close().closeAllConnections?.()));

async function listen(server) {
  servers.push(server.listen(0, '127.0.0.1'));
  await once(server, 'listening');
  return server.address().port;
}

async function sidecar(isInside = false) {
  const obey = jest.fn(async () => ({ phase: 'warm' }));
  const signed = { order: { kind: 'report' }, ticket: { kind: 'tunnel', capability: 'ssh' } };
  const arbiter: any = { obey, objectionToTunnel: () => ({ status: 410, message: 'Too late.' }) };
  const port = await listen(
    sidecarServer(arbiter, { read: (token) => signed[token], isInside: () => isInside }),
  );
  const destination = { url: `http://127.0.0.1:${port}` };
  return {
    obey,
    order: (body: string) => sendJson(destination, { method: 'POST', path: '/orders', body }),
    tunnel: (token: string) =>
      send(destination, {
        path: '/',
        headers: { connection: 'upgrade', upgrade: 'tcp', [TOKEN_HEADER]: token },
      }),
  };
}

test('only a signed order is obeyed, and only a ticket is weighed for a tunnel', async () => {
  const { obey, order, tunnel } = await sidecar();
  for (const token of ['forged', 'ticket']) await expect(order(token)).rejects.toMatchObject({ status: 401 });
  for (const token of ['forged', 'order']) await expect(tunnel(token)).rejects.toMatchObject({ status: 401 });
  expect(obey).not.toHaveBeenCalled();
  expect(await order('order')).toEqual({ phase: 'warm' });
  await expect(tunnel('ticket')).rejects.toMatchObject({ status: 410, message: 'Too late.' });
});

test('a caller inside the pod is not heard, even with a signed order', async () => {
  const { obey, order } = await sidecar(true);
  await expect(order('order')).rejects.toThrow(/ECONNRESET|EPIPE/);
  expect(obey).not.toHaveBeenCalled();
});

test('the network check tells an open port from a shut one, and concludes nothing during an outage', async () => {
  const canary = createServer((socket) => socket.destroy());
  const port = await listen(canary);
  expect(await isBlocked('127.0.0.1', port, async () => {})).toBe(false);
  await once(canary.close(), 'close');
  expect(await isBlocked('127.0.0.1', port, async () => {})).toBe(true);

  const goesDown = jest.fn<any>().mockResolvedValueOnce(undefined).mockRejectedValue(new Error('Down.'));
  await expect(isBlocked('127.0.0.1', port, goesDown)).rejects.toThrow('Down.');
});
