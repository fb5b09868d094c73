// The chart's RBAC and admission policy, applied to a namespace that no controller serves.
import { beforeAll, describe, expect, test } from '@jest/globals';
import { execa } from 'execa';
import { GATEWAY_AUDIENCE } from '../../operator/api/gateway.ts';
import { pathOf } from '../../operator/api/meta.ts';
import { forfeit } from '../../operator/api/result.ts';
import { ROLLOUTS } from '../../operator/api/rollout.ts';
import { finishedStatus, readyStatus } from '../../operator/api/status.ts';
import { Rollouts } from '../../operator/client/rollouts.ts';
import { Access } from '../../operator/gateway/access.ts';
import { eventually } from '../support/eventually.ts';
import { at, claim } from '../support/objects.ts';
import { scratchNamespace } from '../support/scratch.ts';
import { attempt, kube, site } from '../support/site.ts';

const namespace = scratchNamespace('permissions');
const account = (name: string) => `system:serviceaccount:${namespace}:rollyard-${name}`;

/** Undefined if kubectl gave no answer, which must not pass for a refusal. */
async function can(user: string, words: string) {
  const { stdout } = await attempt('kubectl', [
    'auth',
    'can-i',
    '-n',
    namespace,
    '--as',
    user,
    ...words.split(' '),
  ]);
  return /^(yes|no)\b/.test(stdout) ? stdout.startsWith('yes') : undefined;
}

beforeAll(async () => {
  const values = [
    '--set-json',
    'users=[{"kind":"User","name":"researcher"}]',
    '-s',
    'templates/namespaces.yaml',
  ];
  const { stdout } = await execa('helm', [
    'template',
    'rollyard',
    'charts/rollyard',
    '--set=images.registry=localhost',
    '-n',
    namespace,
    ...values,
  ]);
  await execa('kubectl', ['apply', '-f', '-'], { input: stdout });
  await eventually(async () => expect(await can('researcher', 'create rollouts.rollyard.dev')).toBe(true));
});

describe('a sidecar', () => {
  const history = { createdAt: at(0) };
  const graded = {
    ...finishedStatus(forfeit('Submitted', 'Wrong.'), history, at(20)),
    artifacts: {},
    gradingAt: at(19),
  };

  async function writeAs(podUID: string | undefined, status: object, claimed = true) {
    const { metadata } = await new Rollouts(kube, namespace).create({ task: 'counter' });
    if (claimed) await kube.patch(ROLLOUTS, metadata, { status: readyStatus(claim, history) }, 'status');
    const headers = {
      'content-type': 'application/merge-patch+json',
      'impersonate-user': account('grader'),
      ...(podUID && { 'impersonate-extra-authentication.kubernetes.io%2fpod-uid': podUID }),
    };
    return kube.request(
      { method: 'PATCH', path: `${pathOf(ROLLOUTS, metadata)}/status`, headers },
      { status },
    );
  }

  test('writes the result of the Rollout that records its pod', async () => {
    expect(await writeAs(claim.podUID, graded)).toMatchObject({ status: { phase: 'Graded', reward: 0 } });
  });

  test.each<[string, string | undefined, object, string]>([
    ["write another pod's result", 'another', graded, 'records its pod'],
    ['use a token that is bound to no pod', undefined, graded, 'records its pod'],
    ['read a Rollout through an empty patch', 'another', {}, 'records its pod'],
    ['change the prompt', claim.podUID, { ...graded, prompt: 'Easier.' }, 'only the result'],
    ['remove the provenance', claim.podUID, { ...graded, provenance: null }, 'only the result'],
    ['cancel', claim.podUID, { phase: 'Cancelled' }, 'only the phases'],
  ])('cannot %s', async (_name, podUID, status, message) => {
    await expect(writeAs(podUID, status)).rejects.toThrow(message);
  });

  test('cannot claim a Pending Rollout for itself', async () => {
    await expect(writeAs(claim.podUID, { ...graded, podUID: claim.podUID }, false)).rejects.toThrow(
      'records its pod',
    );
  });
});

test.each<[string, string, boolean]>([
  ['grader', 'patch rollouts.rollyard.dev --subresource=status', true],
  ['grader', 'patch rollouts.rollyard.dev', false],
  ['grader', 'get tasks.rollyard.dev', false],
  ['client', 'get tasks.rollyard.dev', false],
  ['client', 'create pods', false],
  ['observer', 'list tasks.rollyard.dev', false],
  ['observer', 'patch rollouts.rollyard.dev', false],
  ['gateway', 'patch rollouts.rollyard.dev --subresource=status', false],
  ['runner', 'create pods', false],
  ['controller', 'create pods', true],
  ['controller', 'get secrets', false],
  ['controller', 'create pods --subresource=exec', false],
])('may the %s %s?', async (name, words, allowed) => {
  expect(await can(account(name), words)).toBe(allowed);
});

test.each<[string, boolean]>([
  ['create serviceaccounts/rollyard-client --subresource=token', true],
  ['create serviceaccounts/rollyard-grader --subresource=token', false],
  ['patch rollouts.rollyard.dev --subresource=status', false],
  ['create environments.rollyard.dev', false],
])('may a user %s?', async (words, allowed) => {
  expect(await can('researcher', words)).toBe(allowed);
});

test("the gateway takes the client account's token, for its own audience and namespace only", async () => {
  const access = new Access(kube, undefined as any);
  const token = (name: string, ...flags: string[]) =>
    site.kubectl(['create', 'token', `rollyard-${name}`, '-n', namespace, ...flags]);
  const permission = { namespace, verb: 'create', resource: 'rollouts', subresource: 'tunnels' } as const;
  const good = await token('client', `--audience=${GATEWAY_AUDIENCE}`);

  await expect(access.require(good, permission)).resolves.toBeUndefined();
  await expect(access.require(good, { ...permission, namespace: site.namespace })).rejects.toMatchObject({
    status: 403,
  });
  await expect(access.require(good, { ...permission, subresource: 'blobs' })).rejects.toMatchObject({
    status: 403,
  });
  await expect(access.require(await token('client'), permission)).rejects.toMatchObject({ status: 401 });
  const graders = await token('grader', `--audience=${GATEWAY_AUDIENCE}`);
  await expect(access.require(graders, permission)).rejects.toMatchObject({ status: 403 });
});
