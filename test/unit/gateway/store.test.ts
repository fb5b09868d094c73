import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { digestOf } from '../../../operator/api/digest.ts';
import { batchPath, blobPath, GRANT_AUDIENCE, TOKEN_HEADER } from '../../../operator/api/gateway.ts';
import { signer, verifier } from '../../../operator/api/signing.ts';
import { Access } from '../../../operator/gateway/access.ts';
import { Store } from '../../../operator/gateway/store/store.ts';
import { openVolume } from '../../../operator/gateway/store/volume.ts';
import { keysFor } from '../../../operator/services/keys.ts';
import { folderWith } from '../../support/folders.ts';
import { gatewayWith } from '../../support/gateway.ts';

const keys = keysFor(1);
const sign = signer(keys['signing-key']);
const digest = digestOf('content');
const myTask = { namespace: 'lab', kind: 'tasks', id: 'counter' } as const;
const myRollout = { namespace: 'lab', kind: 'rollouts', id: 'uid-1' } as const;
const grantClaims = { writes: myRollout, reads: [myTask] };
const grant = sign(GRANT_AUDIENCE, grantClaims);
const part = (claims: object) => Buffer.from(JSON.stringify(claims)).toString('base64url');
const foreignToken = (id: number) => `${part({ alg: 'RS256' })}.${part({ iss: 'kubernetes', id })}.AAAA`;

let root, app, store;
beforeEach(async () => {
  root = folderWith();
  store = new Store(await openVolume(root));
  await store.put(myTask, digest, Readable.from([Buffer.from('content')]));
  const access = new Access(undefined as any, verifier(keys['signing-key.pub']));
  app = await gatewayWith({ store, access, pods: { isInRollout: () => true } });
});

afterEach(() => app.close());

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

test("a regrade's sidecar reads the earlier Rollout's artifacts, and no other sidecar does", async () => {
  await call('PUT', myRollout);
  const regrading = (regrades?: string) =>
    sign(GRANT_AUDIENCE, {
      writes: { ...myRollout, id: 'uid-2' },
      reads: regrades ? [{ ...myRollout, id: regrades }] : [],
    });
  expect((await call('GET', myRollout, regrading('uid-1'))).body).toBe('content');
  for (const token of [regrading(), regrading('uid-3')])
    expect((await call('GET', myRollout, token)).statusCode).toBe(403);
  expect((await call('PUT', myRollout, regrading('uid-1'))).statusCode).toBe(403);
});

const batch = (files: string[]) =>
  app.inject({
    url: batchPath(
      'lab',
      files.map((file) => ({ uid: file.split('/')[0]!, name: file.split('/').slice(1).join('/') })),
    ),
    headers: {
      [TOKEN_HEADER]: sign(GRANT_AUDIENCE, {
        ...grantClaims,
        reads: [myRollout, { ...myRollout, id: 'uid-2' }],
      }),
    },
  });

test('a batch has the small files and the empty traces, and leaves the rest to be asked for', async () => {
  const large = 'x'.repeat(200_000);
  for (const content of ['content', large])
    await store.put(myRollout, digestOf(content), Readable.from([Buffer.from(content)]));
  await store.addToTrace(myRollout, 0, Readable.from([Buffer.from('{}')]));
  const files = [
    `uid-1/${digest}`,
    `uid-1/${digestOf(large)}`,
    `uid-2/${digest}`,
    'uid-1/trace',
    'uid-2/trace',
  ];
  expect((await batch(files)).json()).toEqual([btoa('content'), null, null, null, '']);
});

test.each<[string, string[], number]>([
  ["with one file of another Rollout's", ['uid-1/trace', `uid-3/${digest}`], 403],
  ['that climbs out of the store', ['../trace'], 400],
  ['that names a path', ['uid-1/trace/0'], 400],
  ['of 65 files', Array(65).fill('uid-1/trace'), 400],
  ['of none', [], 400],
])('a batch %s is refused', async (_name, files, status) => {
  expect((await batch(files)).statusCode).toBe(status);
});

test('a digest grants nothing, and nor does a message meant for a pod', async () => {
  expect((await call('GET', myTask, '')).statusCode).toBe(401);
  expect((await call('GET', myTask, sign('some-pod', grantClaims))).statusCode).toBe(401);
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

test("from a Rollout's pod, a token that looks like Kubernetes' costs the API server nothing", async () => {
  const response = await call('GET', myTask, foreignToken(0));
  expect(response.statusCode).toBe(403);
});

async function dial() {
  if (!app.server.listening) await app.listen({ host: '127.0.0.1', port: 0 });
  const socket = connect(app.server.address().port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  return socket;
}

test('a refusal ends the connection, with all that was sent ahead on it', async () => {
  const socket = await dial();
  socket.write('GET /v1/namespaces/lab/rollouts/any/tunnels/ssh HTTP/1.1\r\nHost: x\r\n\r\n'.repeat(50));
  expect((await text(socket)).match(/HTTP\/1.1 \d+/g)).toEqual(['HTTP/1.1 403']);
});

test("an agent's idle connections make way for its sidecar's", async () => {
  const first = (await dial()).resume();
  const closed = once(first, 'close');
  for (let count = 0; count < 15; count++) await dial();
  const sidecar = await dial();
  sidecar.write('GET /healthz HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n');
  expect(await text(sidecar)).toMatch(/^HTTP\/1.1 200/);
  await closed;
});

test('only so many tokens wait for the API server to review them', async () => {
  const access = new Access(
    { create: () => new Promise(() => {}) } as any,
    verifier(keys['signing-key.pub']),
  );
  const permission = { namespace: 'lab', verb: 'get', resource: 'rollouts' } as const;
  const outcomes = Array.from({ length: 4 + 256 + 1 }, (_, index) =>
    access.require(foreignToken(index), permission).catch(({ status }) => [index, status]),
  );
  expect(await Promise.race(outcomes)).toEqual([260, 429]);
});
