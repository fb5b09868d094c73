import { once } from 'node:events';
import { expect, test } from '@jest/globals';
import { WebSocketServer } from 'ws';
import { Gateway } from '../../../operator/client/gateway.ts';

test.each(['end', 'resetAndDestroy'])(
  'a tunnel closes when the gateway does %s on its socket',
  async (cut) => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    server.on('connection', (caller, { socket }) => caller.on('message', () => socket[cut]()));
    const url = `http://127.0.0.1:${(server.address() as any).port}`;
    const gateway = new Gateway(async () => ({ url, token: 'any' }));

    const tunnel = await gateway.tunnel({ namespace: 'lab', name: 'try' }, 'ssh');
    tunnel.resume().write('hello');
    await once(tunnel, 'close');
    server.close();
    expect(tunnel.readableEnded).toBe(true);
  },
);
