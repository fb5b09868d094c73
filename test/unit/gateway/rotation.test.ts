// The kubelet replaces the files of a token and a certificate under a running process.
import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, jest, test } from '@jest/globals';
import { pino } from 'pino';
import { ApiServer } from '../../../graders/sidecar/api-server.ts';
import { tlsFront } from '../../../operator/gateway/listeners.ts';
import { certify } from '../../support/certificates.ts';
import { folderWith } from '../../support/folders.ts';

test("the gateway's TLS takes up a renewed certificate, and a sidecar a renewed token and authority", async () => {
  const folder = folderWith();
  async function renew(name: string) {
    await certify(folder, name);
    copyFileSync(`${folder}/tls.crt`, `${folder}/ca.crt`);
    writeFileSync(`${folder}/token`, name);
  }
  await renew('first');

  const tokens: unknown[] = [];
  const plain = createServer(({ headers }, response) => {
    tokens.push(headers.authorization);
    response.setHeader('connection', 'close').end('{}');
  });
  jest.useFakeTimers({
    doNotFake: ['nextTick', 'setImmediate', 'setTimeout', 'clearTimeout', 'queueMicrotask'],
  });
  const server = tlsFront(plain, folder, pino({ enabled: false })).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const sidecar = new ApiServer(`https://127.0.0.1:${(server.address() as any).port}`, folder);
  const write = () => sidecar.writeStatus({ namespace: 'lab', name: 'a' }, {} as any);

  await write();
  await renew('second');
  await expect(write()).rejects.toThrow('self-signed');
  jest.advanceTimersByTime(10_000);
  await write();
  jest.useRealTimers();
  server.close();
  expect(tokens).toEqual(['Bearer first', 'Bearer second']);
});
