import { readdirSync } from 'node:fs';
import { beforeEach, expect, test } from '@jest/globals';
import { pino } from 'pino';
import { digestOf } from '../../../operator/api/digest.ts';
import { blobPath, STORE_AUDIENCE, TOKEN_HEADER } from '../../../operator/api/gateway.ts';
import { readPrivateKey, readPublicKey, sign } from '../../../operator/api/signing.ts';
import { Access } from '../../../operator/gateway/access.ts';
import { httpServer } from '../../../operator/gateway/http.ts';
import { VolumeStore } from '../../../operator/gateway/volume-store.ts';
import { generateKeys } from '../../../operator/services/keys.ts';
import { folderWith } from '../../support/folders.ts';
import { Readable } from 'node:stream';

const keys = generateKeys();
const privateKey = await readPrivateKey(keys['signing-key']);
const grantClaims = { namespace: 'lab', task: 'counter', rolloutUID: 'uid-1' };
const grant = await sign(privateKey, STORE_AUDIENCE, grantClaims);
const digest = digestOf('content');
const myTask = { namespace: 'lab', kind: 'tasks', id: 'counter' } as const;
const myRollout = { namespace: 'lab', kind: 'rollouts', id: 'uid-1' } as const;

let root, app;
beforeEach(async () => {
  root = folderWith();
  const store = await VolumeStore.open(root);
  await store.put(myTask, digest, Readable.from([Buffer.from('content')]));
  const access = new Access(undefined as any, await readPublicKey(keys['signing-key.pub']));
  app = await httpServer({ store, access, pods: undefined as any }, pino({ enabled: false }));
});

const call = (method: string, owner: any, token = grant, payload = 'content') =>
  app.inject({
    method,
    url: blobPath(owner, digest),
    headers: { [TOKEN_HEADER]: token },
    ...(method === 'PUT' && { payload }),
  });

test("a sidecar reads its Task's files", async () => {
  expect((await call('GET', myTask)).body).toBe('content');
});

test.each<[string, string, object, number]>([
  ["writes its Rollout's artifacts", 'PUT', myRollout, 200],
  ["cannot write its Task's files", 'PUT', myTask, 403],
  ["cannot read another Task's", 'GET', { ...myTask, id: 'other' }, 403],
  ["cannot read another namespace's", 'GET', { ...myTask, namespace: 'other' }, 403],
  ['cannot write for another Rollout', 'PUT', { ...myRollout, id: 'uid-2' }, 403],
  ['cannot climb out of the store', 'PUT', { ...myRollout, id: '..%2F..%2Fx' }, 400],
])('a sidecar %s', async (_name, method, owner, status) => {
  expect((await call(method, owner)).statusCode).toBe(status);
});

test('a digest grants nothing, and nor does a message meant for a pod', async () => {
  expect((await call('GET', myTask, '')).statusCode).toBe(401);
  expect((await call('GET', myTask, await sign(privateKey, 'some-pod', grantClaims))).statusCode).toBe(401);
});

test('content that does not match its digest leaves no file', async () => {
  const response = await call('PUT', myRollout, grant, 'tampered');
  expect([response.statusCode, response.json().message]).toEqual([
    400,
    expect.stringContaining(digestOf('tampered')),
  ]);
  expect(
    readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile()),
  ).toHaveLength(1);
});
